"""The installers and the README's commands, in a new Debian root without Python or VLC."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from physiolab.acquisition import lsl_network
from tests.support.manual import commands
from tests.support.programs import run

pytestmark = [pytest.mark.slow, pytest.mark.installer, pytest.mark.timeout(1500)]
ROOT = Path(__file__).parents[2]
# The mounts and the processes vanish with the namespace.
ENTER = """
root=$1 user=$2; shift 2
mkdir -p "$root/opt"; mount --rbind /dev "$root/dev"; mount -t proc proc "$root/proc"
mount --bind /tmp/.X11-unix "$root/tmp/.X11-unix"
if [ "$user" != root ]; then mount --bind -o ro "$root/opt" "$root/opt"; ip link set lo up; fi
exec chroot --userspec="$user" "$root" env -i -C /home/lab PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
"""


class Debian:
    def __init__(self, path, display):
        self.path, self.home, self.display = path, path / "home/lab", display

    def line(self, script, user="lab"):
        """The ordinary user has no network, and /opt is read-only."""
        apart = ["unshare", "--mount", "--pid", "--kill-child", *["--net"] * (user != "root")]
        settings = [f"DISPLAY={self.display}", "LSLAPICFG=/etc/lsl.cfg", "PHYSIOLAB_SILENT=1"]
        settings += ["HOME=/root" if user == "root" else "HOME=/home/lab"]
        settings += ["DEBIAN_FRONTEND=noninteractive", "PIP_CERT=/etc/pip.crt"]
        return [*apart, "sh", "-ec", ENTER, "-", self.path, user, *settings, "sh", "-ec", script]

    def __call__(self, script, user="lab"):
        return run(*self.line(script, user))

    def opens_a_window(self, script, user="lab"):
        assert not self.shows_the_demo()
        with subprocess.Popen(self.line(script, user), stderr=subprocess.STDOUT) as app:
            while not self.shows_the_demo():
                with pytest.raises(subprocess.TimeoutExpired):
                    app.wait(1)
            # Changing the user undoes --kill-child.
            (first_in_namespace,) = psutil.Process(app.pid).children()
            first_in_namespace.kill()

    def shows_the_demo(self):
        search = ["xdotool", "search", "--onlyvisible", "--name", "demo.*physiolab"]
        environment = {"DISPLAY": self.display, "PATH": "/usr/bin", "LANG": "C.UTF-8"}
        return subprocess.run(search, env=environment, check=False).returncode == 0


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-ac", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """This computer's own release, from its own mirror."""
    release = run("sh", "-c", '. /etc/os-release; printf %s "$VERSION_CODENAME"')
    mirror = run("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Codename: {release}")
    path = tmp_path_factory.mktemp("debian") / "root"
    run("debootstrap", "--variant=minbase", release, path, mirror.split()[0])
    run("chroot", path, "useradd", "--create-home", "lab")
    (path / "tmp/.X11-unix").mkdir()
    (path / "etc/lsl.cfg").write_text(lsl_network.THIS_COMPUTER_ONLY)
    (path / "etc/apt/apt.conf.d/yes").write_text('APT::Get::Assume-Yes "true";')
    (path / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io")
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", path / "etc/pip.crt")
    yield path
    shutil.rmtree(path)


@pytest.fixture
def debian(base, display, tmp_path):
    run("cp", "-a", base, tmp_path / "root")
    yield Debian(tmp_path / "root", display)
    shutil.rmtree(tmp_path / "root")


def test_the_package_works_for_an_ordinary_user_and_leaves_studies_behind(debian):
    (build,) = commands("install.md", "packaging/")
    run(*build.split(), debian.home, cwd=ROOT)
    debian("apt-get update", "root")
    (install,), (remove,) = (commands("install.md", f"sudo apt-get {v}") for v in ("i", "r"))
    debian(install.removeprefix("sudo ") + " --no-install-recommends", "root")
    assert not re.search("python|vlc", debian("dpkg-query -W"))
    assert int(debian("du -sb /opt/physiolab").split()[0]) <= 700_000_000
    assert "Icon=physiolab" in debian("cat /usr/share/applications/physiolab.desktop")
    assert debian("cat /usr/share/icons/hicolor/scalable/apps/physiolab.svg")
    inside = debian.path / "opt/physiolab/_internal/physiolab"
    assert list(inside.glob("firmware/**/*.ino"))
    notice = (inside / "licences/README.txt").read_text("utf-8")
    assert all(part in notice for part in ("libvlc5", "FFmpeg", "PySide6", "pylsl", "numpy"))

    assert "Every check passed" in debian("physiolab selftest")
    compiled = debian("find .cache -name '*.nb[ic]' -printf '%p %T@\\n' | sort")
    debian.opens_a_window("physiolab demo --study demo")
    plain = "--set selection.method=none --set search.method=none"
    debian(f"cd demo; physiolab train --study . {plain} --set classifier.name=mlp")
    again = debian("find .cache -name '*.nb[ic]' -printf '%p %T@\\n' | sort")
    mlp = [
        [line for line in found.splitlines() if "backprop" in line] for found in (compiled, again)
    ]
    assert mlp[0] == mlp[1] != []
    # Each of these loads libraries that no other does.
    debian("physiolab train --study demo --set search.method=bayes --set search.trials=2")
    for form in ("csv", "xdf", "bids"):
        debian(f"physiolab export --study demo --format {form} -o {form}")
    debian("physiolab import xdf --study imported")
    debian("PHYSIOLAB_PASSWORD=12345678 physiolab backup --study demo -o demo.zip")

    study = debian("find demo -type f | sort | xargs sha256sum")
    debian(remove.removeprefix("sudo "), "root")
    assert not (debian.path / "opt/physiolab").exists()
    assert debian("find demo -type f | sort | xargs sha256sum") == study

    debian("apt-get install zstd", "root")
    portable = commands("install.md", "tar") + commands("install.md", "physiolab/")
    assert "Every check passed" in debian("\n".join(portable))


def test_the_windows_installer_compiles(tmp_path):
    """With stand-ins for the app's files, which only Windows can build."""
    (tmp_path / "physiolab/_internal").mkdir(parents=True)
    for name in ("physiolab.exe", "physiolab-app.exe", "_internal/library.dll"):
        (tmp_path / "physiolab" / name).write_text(name)
    script = f"import build, pathlib; build.windows(*[pathlib.Path({str(tmp_path)!r})] * 2)"
    run(sys.executable, "-c", script, cwd=ROOT / "packaging")
    (installer,) = tmp_path.glob("physiolab-*-setup.exe")
    assert installer.read_bytes().startswith(b"MZ")


def test_the_readmes_commands_need_nothing_but_python(debian):
    """The whole of the quick tests is left to `.ci/run`. These are the ones with real parts."""
    run("git", "clone", ROOT, debian.home / "physiolab")
    demo, test = commands("../README.md", "packaging/")
    refusal = debian(f"cd physiolab; ! {demo} 2>&1", "root")
    assert "needs Python 3.15" in refusal
    assert "uv python install 3.15" in refusal
    # Debian 12 has none to install, so it gets this one. It has no compiler either.
    python = Path(sys.base_prefix).resolve()
    shutil.copytree(python, debian.path / python.relative_to("/"), symlinks=True)
    (debian.path / "usr/bin/python3.15").symlink_to(python / "bin/python3.15")
    debian.opens_a_window(f"cd physiolab; {demo}", "root")
    chosen = "tests/ui/test_media.py tests/acquisition/test_lsl.py"
    assert " passed" in debian(f"cd physiolab; {test} {chosen}", "root")


def test_nothing_needs_the_modules_that_the_app_leaves_out():
    script = """
import importlib, pkgutil, sys, parts, physiolab
sys.set_lazy_imports_filter(lambda importer, *_: not importer.startswith("physiolab"))
sys.modules.update(dict.fromkeys(parts.UNUSED_MODULES))
for module in pkgutil.walk_packages(physiolab.__path__, "physiolab."):
    importlib.import_module(module.name)
import bleak, pyxdf, vlc, wakepy, xgboost
"""
    run(sys.executable, "-c", script, cwd=ROOT / "packaging")
