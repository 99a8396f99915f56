<system version="2">
  <cpu numaid="0" affinity="3" arch="x86_64" vendor="AuthenticAMD" familyid="175" modelid="1">
    <pci busid="0000:02:00.0" class="0x038000" vendor="0x1002" device="0x740f" subsystem_vendor="0x1002" subsystem_device="0x0c34" link_speed="16.0 GT/s PCIe" link_width="16"/>
    <pci busid="0000:03:00.0" class="0x038000" vendor="0x1002" device="0x740f" subsystem_vendor="0x1002" subsystem_device="0x0c34" link_speed="16.0 GT/s PCIe" link_width="16"/>
  </cpu>
</system>
