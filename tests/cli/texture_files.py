"""Writes the containers of GPU textures around given texels."""

import struct

KTX2_IDENTIFIER = b"\xabKTX 20\xbb\r\n\x1a\n"


def ktx2(
    vk_format: int,
    size: tuple[int, int],
    level: bytes,
    *,
    scheme: int = 0,
    faces: int = 1,
    depth: int = 0,
    model: int = 1,
    channel: int = 0,
    metadata: dict[str, str] | None = None,
) -> bytes:
    descriptor = struct.pack("<IIHH4B12x", 44, 0, 2, 40, model, 1, 1, 0) + struct.pack(
        "<HBB12x", 0, 7, channel
    )
    entries = b""
    for key, value in (metadata or {}).items():
        entry = f"{key}\0{value}\0".encode()
        entries += struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4)
    start = 104
    header = struct.pack(
        "<13I5Q",
        vk_format,
        1,
        *size,
        depth,
        0,
        faces,
        1,
        scheme,
        start,
        len(descriptor),
        start + len(descriptor),
        len(entries),
        0,
        0,
        start + len(descriptor) + len(entries),
        len(level),
        0,
    )
    return KTX2_IDENTIFIER + header + descriptor + entries + level


def dds(
    texel_format: bytes | int | tuple[int, ...],
    size: tuple[int, int],
    data: bytes,
    *,
    levels: int = 1,
    cube: bool = False,
) -> bytes:
    """The format is a four-character code, a DXGI number, or plain texels' flags, bits and masks."""
    if isinstance(texel_format, tuple):
        described = struct.pack("<I4x5I", *texel_format)
    else:
        described = struct.pack("<I4s20x", 4, texel_format if isinstance(texel_format, bytes) else b"DX10")
    extension = (
        struct.pack("<5I", texel_format, 3, 4 if cube else 0, 1, 0) if isinstance(texel_format, int) else b""
    )
    header = struct.pack("<4s7I44xI", b"DDS ", 124, 0x1007, size[1], size[0], 0, 0, levels, 32)
    return header + described + struct.pack("<2I12x", 0x1000, 0xFE00 if cube else 0) + extension + data
