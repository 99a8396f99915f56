//! A Triton repository agent that logs what happens to a model, and refuses to load one whose
//! folder lacks a file that its configuration requires:
//!
//! ```text
//! model_repository_agents { agents [{ name: "audit" parameters { key: "require" value: "NOTICE" } }] }
//! ```
//!
//! Install it as `<repoagents>/audit/libtritonrepoagent_audit.so`.

use gpu_infer_sys::triton::*;
use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr;

const _: plugin::TRITONREPOAGENT_ModelAction = TRITONREPOAGENT_ModelAction;

#[unsafe(no_mangle)]
unsafe extern "C" fn TRITONREPOAGENT_ModelAction(
    agent: *mut TRITONREPOAGENT_Agent,
    model: *mut TRITONREPOAGENT_AgentModel,
    action: raw::TRITONREPOAGENT_ActionType,
) -> *mut TRITONSERVER_Error {
    // SAFETY: the agent and the model are live, and so are the strings that they hand out.
    unsafe {
        plugin::guard(|triton| {
            let (mut kind, mut location) = (Default::default(), ptr::null());
            triton.TRITONREPOAGENT_ModelRepositoryLocation(
                agent,
                model,
                &mut kind,
                &mut location,
            )?;
            let folder = CStr::from_ptr(location).to_string_lossy();

            let line = CString::new(format!("{action} {folder}")).unwrap_or_default();
            triton.TRITONSERVER_LogMessage(
                LogLevel::Info.into(),
                c"audit".as_ptr(),
                0,
                line.as_ptr(),
            )?;
            if action != RepoAgentActionType::Load.into() {
                return Ok(());
            }

            let mut count = 0;
            triton.TRITONREPOAGENT_ModelParameterCount(agent, model, &mut count)?;
            for index in 0..count {
                let (mut key, mut value) = (ptr::null(), ptr::null());
                triton.TRITONREPOAGENT_ModelParameter(agent, model, index, &mut key, &mut value)?;
                let file = Path::new(&*folder).join(&*CStr::from_ptr(value).to_string_lossy());
                if CStr::from_ptr(key) == c"require" && !file.exists() {
                    return Err(Error::new(
                        ErrorCode::NotFound,
                        format!("the model requires {}", file.display()),
                    ));
                }
            }
            Ok(())
        })
    }
}
