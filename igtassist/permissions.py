"""Giving a new file the owner, the access rights and the extended attributes of another one."""

import ctypes
import errno
import os
import stat
import struct
import sys
from contextlib import suppress
from pathlib import Path


class RightsError(OSError):
    """A new file cannot have the rights of the old one. Its text is a clause for the user."""


if sys.platform == "win32":
    _OWNER, _ACCESS_LIST = 1, 4  # the parts of a security descriptor
    _UNSUPPORTED = (1, 50)  # a FAT drive has no owners and no access lists
    _NOT_OURS_TO_GIVE = (5, 1307, 1314)  # access denied, invalid owner, privilege not held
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
        try:
            _copy_descriptor(model, new, _ACCESS_LIST)
        except FileNotFoundError:
            raise
        except OSError as error:
            reason = str(error.strerror).rstrip(".").lower()
            raise RightsError(f"its access rights could not be kept ({reason})") from error

    def copy_everything(model: Path, new: Path) -> None:
        """`new` must still be empty. Raises OSError if anything but the owner cannot be kept."""
        # Windows keeps extended attributes in further streams, which only its own copying brings along.
        if not _kernel.CopyFileW(str(model), str(new), False):
            raise ctypes.WinError(ctypes.get_last_error())
        copy_access(model, new)
        try:
            _copy_descriptor(model, new, _OWNER)
        except OSError as error:
            # Only an administrator can give a file away. The access list still says who may use it.
            if error.winerror not in _NOT_OURS_TO_GIVE:
                raise

else:
    _MAC_METADATA = 0b101  # COPYFILE_ACL and COPYFILE_XATTR
    _REFUSALS = (errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOTSUP)  # EINVAL: an account that is unknown here
    _OWNING_GROUP = 4  # the tag of its entry in a Linux access list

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
        """`new` must still be empty. Raises OSError if anything cannot be kept, except an owner who loses nothing."""
        mode = model.stat().st_mode
        try:
            _copy_owner(model, new)
            if mode != new.stat().st_mode:
                new.chmod(stat.S_IMODE(mode))
            _copy_attributes(model, new)
        except OSError as error:
            if error.errno not in _REFUSALS:
                raise
            raise RightsError("a new version could not have its owner and permissions") from error

    def _copy_owner(model: Path, new: Path) -> None:
        wanted, now = model.stat(), new.stat()
        if wanted.st_gid != now.st_gid:
            os.chown(new, -1, wanted.st_gid)
        if wanted.st_uid != now.st_uid:
            try:
                os.chown(new, wanted.st_uid, -1)
            except OSError as error:
                # Only root can give a file away. A colleague who shares it through its group need not own it.
                if error.errno not in _REFUSALS or not _has_group_owners_rights(model):
                    raise

    def _has_group_owners_rights(path: Path) -> bool:
        mode = path.stat().st_mode
        owner = (mode & stat.S_IRWXU) >> 6
        group = (mode & stat.S_IRWXG) >> 3
        if sys.platform == "linux":
            with suppress(OSError):  # with an access list, the mode shows only the most that any group may do
                entries = os.getxattr(path, "system.posix_acl_access")[4:]
                group &= next(rights for tag, rights, _ in struct.iter_unpack("<HHI", entries) if tag == _OWNING_GROUP)
        return owner & group == owner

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
