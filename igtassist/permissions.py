"""Giving a new file the owner, the access rights and the extended attributes of another one."""

import ctypes
import errno
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    _OWNER, _ACCESS_LIST = 1, 4  # the parts of a security descriptor
    _UNSUPPORTED = (1, 50)  # a FAT drive has no owners and no access lists
    _kernel, _security = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("advapi32", use_last_error=True)

    def _descriptor(path: Path, part: int) -> bytes:
        buffer, size = ctypes.create_string_buffer(2**16), ctypes.c_ulong()
        if _security.GetFileSecurityW(str(path), part, buffer, len(buffer), ctypes.byref(size)):
            return buffer.raw[: size.value]
        if ctypes.get_last_error() in _UNSUPPORTED:
            return b""
        raise ctypes.WinError(ctypes.get_last_error())

    def _copy_descriptor(model: Path, new: Path, part: int) -> None:
        wanted = _descriptor(model, part)
        if wanted != _descriptor(new, part) and not _security.SetFileSecurityW(str(new), part, wanted):
            raise ctypes.WinError(ctypes.get_last_error())

    def copy_access(model: Path, new: Path) -> None:
        _copy_descriptor(model, new, _ACCESS_LIST)

    def copy_everything(model: Path, new: Path) -> None:
        """`new` must still be empty. Raises OSError if anything cannot be kept."""
        # Windows keeps extended attributes in further streams, which only its own copying brings along.
        if not _kernel.CopyFileW(str(model), str(new), False):
            raise ctypes.WinError(ctypes.get_last_error())
        copy_access(model, new)
        _copy_descriptor(model, new, _OWNER)

else:
    _MAC_METADATA = 0b101  # COPYFILE_ACL and COPYFILE_XATTR

    def copy_access(model: Path, new: Path) -> None:
        """Nobody may read the new file who may not read the model."""
        status, mode = model.stat(), stat.S_IMODE(model.stat().st_mode) & 0o666
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
        if new.stat().st_gid != status.st_gid and not mode & stat.S_IROTH:
            mode &= ~stat.S_IRWXG
        with suppress(PermissionError):  # a FAT drive has no modes
            new.chmod(mode | stat.S_IRUSR | stat.S_IWUSR)

    def copy_everything(model: Path, new: Path) -> None:
        """`new` must still be empty. Raises OSError if anything cannot be kept."""
        wanted, now = model.stat(), new.stat()
        if (wanted.st_uid, wanted.st_gid) != (now.st_uid, now.st_gid):
            os.chown(new, wanted.st_uid, wanted.st_gid)
        if wanted.st_mode != now.st_mode:
            new.chmod(stat.S_IMODE(wanted.st_mode))
        _copy_attributes(model, new)

    def _copy_attributes(model: Path, new: Path) -> None:
        if sys.platform == "darwin":
            if ctypes.CDLL(None, use_errno=True).copyfile(os.fsencode(model), os.fsencode(new), None, _MAC_METADATA):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
            return
        try:
            names = os.listxattr(model)
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            return
        for name in names:
            value = os.getxattr(model, name)
            if name not in os.listxattr(new) or os.getxattr(new, name) != value:
                os.setxattr(new, name, value)
