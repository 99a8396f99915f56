//! All that the headers declare and the crate leaves out, with the reasons.

pub fn reason(name: &str, expansion: Option<&str>) -> Option<&'static str> {
    Some(match name {
        _ if expansion == Some("") => "an include guard, a switch or an attribute: it has no value",
        _ if expansion.is_some() && name.starts_with('_') => {
            "a macro that is private to the header"
        }
        _ if matches!(expansion, Some("extern" | "__stdcall" | "__cdecl")) => "a keyword",
        "DEPRECATED_MSG" | "HIP_DEPRECATED_MSG" => "the text of a compiler warning",
        "GENERIC_GRID_LAUNCH" | "USE_PEER_NON_UNIFIED" => "a switch within HIP's headers",
        _ if name.starts_with("__hip") && name.ends_with("CallConfiguration") => {
            "for hipcc's `<<<>>>`"
        }
        _ if expansion == Some("0:0") => "a range of bits, which is no value in C",
        _ if expansion.is_some_and(|text| {
            text.starts_with("static_") || text.starts_with("hipDataType(")
        }) =>
        {
            "C++ for a number that is no enumerator, or for a compiler's error"
        }
        _ if name.starts_with("hipblaslt_") => {
            "a C++ class for eight-bit floats, which no function takes"
        }
        _ if name.starts_with("cublas")
            && (name.ends_with("rotg_64") || name.ends_with("rotmg_64")) =>
        {
            "a macro for a function that does not exist"
        }
        "__hipGetPCH" => "for HIP's run-time compiler",
        _ => return None,
    })
}
