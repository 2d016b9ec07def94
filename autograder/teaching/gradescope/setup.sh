#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
environment=$source/../environment
version=$(cat "$source/python-version")

if "python$version" -c "import ensurepip" 2>/dev/null; then
    "python$version" -m venv "$environment"
else
    # The default image's own Python is too old for the course.
    apt-get update
    apt-get install -y python3-pip
    python3 -m pip install --target "$source/../uv" uv
    # Not in root's home folder, because students' code may have to run as another user.
    export UV_PYTHON_INSTALL_DIR=$source/../python
    "$source/../uv/bin/uv" venv --seed --python "$version" "$environment"
fi

"$environment/bin/python" -m pip install --quiet -r "$source/requirements.txt"
packages=$("$environment/bin/python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
echo "$source/course" > "$packages/_before_you_fit.pth"
