"""Replacing a file that belongs to a colleague, and saying truly why a file cannot be written."""

import ctypes
import errno
import os
import struct
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from igtassist import files, permissions
from igtassist.errors import FileError
from igtassist.project import replacing

USER, COLLEAGUE, TEAM, OTHER_TEAM = 61001, 61002, 61003, 61004
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has security descriptors")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as two accounts")


def advice(error):
    with pytest.raises(FileError) as caught, files.explained(Path("a.txt"), "written"):
        raise error
    return caught.value.problem.remedy


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS])
def test_a_fault_of_the_disk_is_blamed_on_the_disk(code):
    assert "disk" in advice(OSError(code, os.strerror(code)))


@pytest.mark.parametrize("code", [errno.EINVAL, errno.EISDIR, errno.ENAMETOOLONG, errno.EMFILE, errno.ENOENT])
def test_other_faults_are_not(code):
    assert "disk" not in advice(OSError(code, os.strerror(code)))


@on_windows
@pytest.mark.parametrize(("code", "is_disk"), [(112, True), (39, True), (1295, True), (1307, False), (1314, False)])
def test_windows_codes_are_told_apart(code, is_disk):
    assert ("disk" in advice(ctypes.WinError(code))) == is_disk


@pytest.fixture
def shared(monkeypatch):
    """A colleague's file in a folder that all can write to. Only its maker could enter `tmp_path`."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        monkeypatch.setenv("IGTASSIST_CACHE", str(Path(name, "cache")))
        path = Path(name, "a.txt")
        path.write_bytes(b"old")
        os.chown(path, COLLEAGUE, TEAM)
        yield path


@contextmanager
def as_user():
    groups = os.getgroups()
    os.setgroups([TEAM])
    os.seteuid(USER)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setgroups(groups)


def refusal(path):
    with pytest.raises(FileError) as caught:
        replacing.change(path, b"old", b"new")
    assert path.read_bytes() == b"old" and not list(path.parent.glob(".igtassist*"))
    return str(caught.value.problem.reason)


@as_root
def test_the_owner_is_kept_where_that_is_allowed(shared):
    replacing.change(shared, b"old", b"new")
    assert (shared.read_bytes(), shared.stat().st_uid, shared.stat().st_gid) == (b"new", COLLEAGUE, TEAM)


@as_root
def test_a_file_that_is_shared_through_its_group_is_written(shared):
    shared.chmod(0o660)
    with as_user():
        backup = replacing.change(shared, b"old", b"new")
    status = shared.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (USER, TEAM, 0o660)
    assert (shared.read_bytes(), backup.read_bytes()) == (b"new", b"old")


@as_root
@pytest.mark.parametrize(("group", "mode"), [(TEAM, 0o760), (OTHER_TEAM, 0o666)])
def test_a_file_is_left_if_its_owner_or_its_group_would_lose_a_right(shared, group, mode):
    os.chown(shared, COLLEAGUE, group)
    shared.chmod(mode)
    with as_user():
        assert "owner and permissions" in refusal(shared)


@as_root
def test_the_mask_of_an_access_list_is_not_taken_for_the_rights_of_the_group(shared):
    owner, named_user, group, mask, others = (1, 6, 0), (2, 6, USER), (4, 4, 0), (16, 6, 0), (32, 0, 0)
    entries = b"".join(struct.pack("<HHI", *entry) for entry in (owner, named_user, group, mask, others))
    try:
        os.setxattr(shared, "system.posix_acl_access", struct.pack("<I", 2) + entries)
    except OSError:
        pytest.skip("this disk has no access lists")
    with as_user():
        assert "owner and permissions" in refusal(shared)


@pytest.fixture
def foreign(tmp_path, monkeypatch):
    """Makes a file of which Windows will not set one part of the security descriptor. Also gives the parts set."""

    def make(refused, code):
        path, done = tmp_path / "a.txt", []
        path.write_bytes(b"old")

        def set_security(name, part, descriptor):
            if part == refused:
                ctypes.set_last_error(code)
                return 0
            done.append((part, descriptor))
            return 1

        monkeypatch.setattr(permissions, "_descriptor", lambda its, part: b"theirs" if its == path else b"ours")
        monkeypatch.setattr(permissions._security, "SetFileSecurityW", set_security)
        return path, done

    return make


@on_windows
@pytest.mark.parametrize("code", [5, 1307, 1314])
def test_a_colleagues_file_is_written_with_its_access_list(foreign, code):
    path, done = foreign(permissions._OWNER, code)
    replacing.change(path, b"old", b"new", backup=False)
    assert path.read_bytes() == b"new" and done == [(permissions._ACCESS_LIST, b"theirs")]


@on_windows
@pytest.mark.parametrize("code", [5, 1307, 1314])
def test_an_access_list_that_cannot_be_kept_is_named_as_the_cause(foreign, code):
    path, _ = foreign(permissions._ACCESS_LIST, code)
    said = refusal(path)
    assert "access rights" in said and "disk" not in said


@on_windows
def test_a_file_of_ones_own_keeps_its_owner_and_its_access_list(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"old")
    parts = permissions._OWNER, permissions._ACCESS_LIST
    before = [permissions._descriptor(path, part) for part in parts]
    replacing.change(path, b"old", b"new")
    assert path.read_bytes() == b"new" and [permissions._descriptor(path, part) for part in parts] == before
