import signal
import subprocess
import sys
from pathlib import Path

import pexpect

CGT = str(Path(sys.executable).with_name("cgt"))


def run(*arguments, **options):
    done = subprocess.run([CGT, *arguments], capture_output=True, text=True, **options)
    return done.returncode, done.stdout


def test_it_is_the_whole_program():
    assert run("-e", "<0, *1 | *2>") == (0, "^*3\n")
    assert run(input="1 / 0") == (2, "")
    assert run("--help")[1].count("Usage: cgt ") == 1


def test_a_class_is_marked_and_no_file_of_theirs_is_imported(tmp_path):
    (tmp_path / "cgt_lang.py").write_text("raise SystemExit(9)")
    for name, answer in [("a", "1/2"), ("b", "1")]:
        (tmp_path / f"{name}.cgt").write_text(f"check {{0|1}} == {answer}")
    status, report = run("check", "a.cgt", "b.cgt", cwd=tmp_path)
    assert status == 1 and "1 passed, 1 failed" in report


def test_ctrl_c_ends_a_script_but_not_the_prompt(tmp_path, monkeypatch):
    script = subprocess.Popen([CGT, "-e", "print(1); while true do end"], stdout=subprocess.PIPE)
    script.stdout.readline()
    script.send_signal(signal.SIGINT)
    assert script.wait(30) == -signal.SIGINT

    for name in ("HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("TERM", "dumb")
    prompt = pexpect.spawn(CGT, encoding="utf-8")
    prompt.sendline("G = 7 * 6; print(G + 1); while true do end")
    prompt.expect("43")
    prompt.sendintr()
    prompt.expect("interrupted")
    prompt.sendline("G")
    prompt.expect("42")
    prompt.sendeof()
    assert prompt.wait() == 0
