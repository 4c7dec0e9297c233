"""The project's own scenes, through `blitd test`. After a deliberate change, look at the report and run
`build/blitd test scenes --update`."""
import subprocess

from support import ROOT


def test_the_example_scenes_match_their_baselines(blitd, tmp_path):
    command = [
        blitd, "test", ROOT / "scenes", "--device", "software", "--timeout", "600", "--report", tmp_path
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stderr == "", "every baseline has its scene"
