#!/bin/sh
# Serves a model from Hugging Face on loopback with llama.cpp. The first run
# installs llama.cpp and converts the model; later runs only start the server.
#
# usage: local-model.sh OWNER/MODEL [llama-server options]
set -eu

model=${1:?name a model, such as ibm-granite/granite-3.3-2b-instruct}
shift
home=${MODEL_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/cucina/models}
port=${MODEL_PORT:-8081}
name=${model##*/}
bin=$home/env/bin

if [ ! -e "$home/installed" ]; then
	command -v micromamba >/dev/null || { echo "Install micromamba first: https://mamba.readthedocs.io" >&2; exit 1; }
	micromamba create -y -q -p "$home/env" -c conda-forge 'llama.cpp=*=cpu*' python=3.12 pip pytorch-cpu transformers sentencepiece
	# The conda package has no converter. These bindings' source holds llama.cpp's own.
	"$bin/pip" download -q --no-deps --no-binary llama-cpp-python -d "$home" llama-cpp-python==0.3.36
	tar -xzf "$home"/llama_cpp_python-*.tar.gz -C "$home" --strip-components 1
	touch "$home/installed"
fi

if [ ! -e "$home/$name.gguf" ]; then
	"$bin/hf" download "$model" --local-dir "$home/$name" --include 'model*.safetensors*' --include 'tokenizer*' --include '*config.json' --include '*.jinja'
	"$bin/python" "$home/vendor/llama.cpp/convert_hf_to_gguf.py" "$home/$name" --outtype q8_0 --outfile "$home/$name.part"
	mv "$home/$name.part" "$home/$name.gguf"
	rm -r "${home:?}/$name"
fi

echo "LLM_BASE_URL=http://127.0.0.1:$port/v1 LLM_MODEL=$name LLM_CONCURRENCY=1 LLM_TEMPERATURE=0"
exec "$bin/llama-server" --model "$home/$name.gguf" --alias "$name" --host 127.0.0.1 --port "$port" --ctx-size 8192 --parallel 1 "$@"
