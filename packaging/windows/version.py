"""The name and version that Explorer, "Open with" and the Task Manager show for a program."""

from PyInstaller.utils.win32 import versioninfo as resource
from tools import VERSION


def version_resource(program: str) -> resource.VSVersionInfo:
    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    texts = {
        "ProductName": "CrowdDesk",
        "FileDescription": "CrowdDesk",
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{program}.exe",
    }
    table = resource.StringTable("040904B0", [resource.StringStruct(*pair) for pair in texts.items()])
    english_in_unicode = resource.VarStruct("Translation", [0x0409, 0x04B0])
    return resource.VSVersionInfo(
        resource.FixedFileInfo(numbers, numbers),
        [resource.StringFileInfo([table]), resource.VarFileInfo([english_in_unicode])],
    )
