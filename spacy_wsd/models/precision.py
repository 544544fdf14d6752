import torch


def autocast(device: torch.device, enabled: bool = True) -> torch.autocast:
    """bf16 where the hardware has it. Emulated bf16 is far slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=enabled and native)
