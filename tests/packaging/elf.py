"""What programs and libraries ask of the host that runs them."""

from elftools.elf.elffile import ELFFile

OLDEST_GLIBC = (2, 28)
# glibc, and the zlib that the binary's first process unpacks the rest with.
_ON_EVERY_HOST = ("ld-linux-", *(f"lib{name}.so." for name in ("c", "dl", "m", "pthread", "rt", "util", "z")))


def assert_needs_only_old_glibc(paths, machine):
    """The files are for this machine, and link only to each other and to what every host has."""
    own = {path.name for path in paths}
    assert "libssl.so.3" in own
    for path in paths:
        with path.open("rb") as file:
            elf = ELFFile(file)
            assert elf["e_machine"] == machine, path.name
            for tag in elf.get_section_by_name(".dynamic").iter_tags("DT_NEEDED"):
                assert tag.needed in own or tag.needed.startswith(_ON_EVERY_HOST), (path.name, tag.needed)
            for version in _glibc_versions(elf):
                assert tuple(map(int, version.split(".")))[:2] <= OLDEST_GLIBC, (path.name, version)


def _glibc_versions(elf):
    for section in elf.iter_sections("SHT_GNU_verneed"):
        for _, versions in section.iter_versions():
            yield from (
                each.name.removeprefix("GLIBC_") for each in versions if each.name.startswith("GLIBC_")
            )
