"""Writing files so that a crash leaves the old one or the new, and root leaves none of its own."""

import errno
import os
import pwd
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def write_whole(path: Path, content: bytes, mode: int = 0o600) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        with suppress(PermissionError):  # A FAT disk has no modes.
            Path(name).chmod(mode)
        give_to_folder_owner(Path(name))
        move_into_place(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)


def move_into_place(file: Path, path: Path) -> None:
    """Rename a file once its content is on the disk, and wait for the new name to be there too."""
    _sync(file)
    file.replace(path)
    try:
        _sync(path.parent)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.EACCES):  # Not every folder can be synced.
            raise


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        give_to_folder_owner(folder)


def make_backups_folder(folder: Path) -> None:
    check_parent_exists(folder)
    make_folder(folder)


def check_parent_exists(folder: Path) -> None:
    """With a disk unplugged, a whole new path would put the backups on the wrong one."""
    if not folder.parent.exists():
        why = f"the folder above it, {folder.parent}, does not exist"
        raise FileNotFoundError(errno.ENOENT, why, str(folder))


def give_to_folder_owner(path: Path) -> None:
    """Give a file that root made to the owner of its folder, such as the service's user."""
    if os.geteuid() == 0:
        owner = path.parent.stat()
        with suppress(PermissionError):  # A FAT disk has no owners.
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


@contextmanager
def acting_as(uid: int) -> Iterator[None]:
    """Give root that user's rights to files for a while. Anyone else keeps their own."""
    if os.geteuid() != 0 or uid == 0:
        yield
        return
    try:
        user = pwd.getpwuid(uid)
        gid, groups = user.pw_gid, os.getgrouplist(user.pw_name, user.pw_gid)
    except KeyError:
        gid, groups = uid, []
    own_gid, own_groups = os.getegid(), os.getgroups()
    try:
        os.setgroups(groups)
        os.setegid(gid)
        os.seteuid(uid)
        yield
    finally:
        os.seteuid(0)
        os.setegid(own_gid)
        os.setgroups(own_groups)
