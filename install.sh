#!/bin/sh
# Installs requirements.txt with the pip that is given, after saying how much that will download.
# On Linux, PyTorch's usual build brings CUDA, so a machine without an NVIDIA card gets the CPU one.
# CUDA=yes or CUDA=no overrides that choice.
set -eu
cd "$(dirname "$0")"
pip=$1
torch=$(grep '^torch==' requirements.txt)

has_nvidia_card() {
  nvidia-smi -L >/dev/null 2>&1
}

# uv knows where PyTorch keeps its CPU builds.
install_from_pytorch() {
  bin=$(dirname "$pip")
  "$pip" install uv && "$bin/uv" pip install --python "$bin/python" --torch-backend cpu --no-deps "$torch"
}

if "$pip" freeze | grep -Eq "^$torch(\+|$)"; then
  echo "PyTorch is installed. This downloads whatever else is missing, at most 350 MB."
elif [ "$(uname -s)" != Linux ]; then
  echo "This downloads about 400 MB."
elif [ "${CUDA:-}" = yes ] || { [ "${CUDA:-}" != no ] && has_nvidia_card; }; then
  echo "This downloads about 3.1 GB, most of it for the NVIDIA card. With CUDA=no it is 550 MB."
else
  echo "This downloads about 550 MB, with PyTorch's CPU build. For an NVIDIA card, set CUDA=yes."
  # The user's own index is asked first, since a company's mirror may be all that can be reached.
  "$pip" install --no-deps "$torch+cpu" 2>/dev/null ||
    install_from_pytorch || {
    echo "PyTorch's CPU build could not be installed. CUDA=yes takes the usual one (3.1 GB)." >&2
    exit 1
  }
fi
"$pip" install -r requirements.txt
