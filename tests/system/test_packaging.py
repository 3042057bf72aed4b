import filecmp
import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from processes import EXAMPLES, ROOT


def test_the_wheel_reviews_an_essay_outside_the_checkout(stages, tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    script = (
        "import sys, argus_cli.main\n"
        "try: argus_cli.main.main()\n"
        "finally: sys.stderr.writelines(f'{m.__file__}\\n' for n, m in sys.modules.items() if 'argus' in n)"
    )
    command = [sys.executable, "-c", script, "review", EXAMPLES / "school-uniforms.txt"]
    env = os.environ | {"PYTHONPATH": str(site)}
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=True)
    assert "1. Vague evidence" in result.stdout
    assert all(path.startswith(str(site)) for path in result.stderr.splitlines())


def test_the_committed_stubs_are_those_of_the_protos(tmp_path):
    subprocess.run(["make", "--old-file=setup", "protos", f"STUBS={tmp_path}"], cwd=ROOT, check=True)
    fresh, committed = tmp_path / "argus" / "v1", ROOT / "argus" / "v1"
    names = sorted(path.name for path in fresh.iterdir())
    assert names == sorted(path.name for path in committed.glob("*_pb2*"))
    assert filecmp.cmpfiles(fresh, committed, names, shallow=False)[0] == names, "run `make protos`"


def test_the_protos_pass_buf_lint(tool):
    result = subprocess.run([tool("buf"), "lint", "protos"], cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
