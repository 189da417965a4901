"""Compares the tagger with PyTorch and ONNX Runtime on one thread, in tokens per CPU second.

usage: scripts/bench tagger tag|train|parity TAGGER CONLL_FILE [--sentences N] [--texts FILE...]
TAGGER is a directory that `vulnlore tagger train` saved.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import onnxruntime
import torch
import transformers
from measure import VULNLORE, Measurement, measure_command
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tagger_parity import Sentence, check_parity, read_conll

BATCH_SIZES = (1, 4, 16)
TRAINING_BATCH_SIZE = 16
Step = Callable[[Any], object]


class TaggerBenchmark:
    def __init__(self, tagger: Path, file: Path, sentence_count: int, scratch: Path) -> None:
        torch.set_num_threads(1)
        self.tagger = tagger
        self.scratch = scratch
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(tagger, add_prefix_space=True)
        # Groups of sentences of similar length, evenly spaced over the file's length distribution.
        # The peers' batches then have minimal padding, as if they sorted their input.
        fitting = sorted(
            (s for s in read_conll(file) if self.count_tokens(s) <= 512), key=self.count_tokens
        )

        group_count = max(min(sentence_count, len(fitting)) // TRAINING_BATCH_SIZE, 1)
        starts = [
            (2 * run + 1) * (len(fitting) - TRAINING_BATCH_SIZE) // (2 * group_count)
            for run in range(group_count)
        ]
        self.sentences = [
            s for start in starts for s in fitting[start : start + TRAINING_BATCH_SIZE]
        ]
        self.token_count = sum(map(self.count_tokens, self.sentences))
        print(f"{len(self.sentences)} sentences, {self.token_count} tokens")

    def encode_sentences(self, sentences: list[Sentence]) -> Any:
        words = [[word for word, _ in sentence] for sentence in sentences]
        return self.tokenizer(
            words,
            is_split_into_words=True,
            padding=True,
            return_tensors="pt",
            return_token_type_ids=False,
        )

    def count_tokens(self, sentence: Sentence) -> int:
        return len(self.encode_sentences([sentence])["input_ids"][0])

    def load_model(self, **options: Any) -> Any:
        return transformers.AutoModelForTokenClassification.from_pretrained(self.tagger, **options)

    def measure_peer_rate(self, step: Step, batch_size: int) -> float:
        """Returns tokens per CPU second, excluding loading and one warm-up batch."""
        batches = [
            self.sentences[start : start + batch_size]
            for start in range(0, len(self.sentences), batch_size)
        ]
        step(self.encode_sentences(batches[0]))
        started = time.process_time()
        for batch in batches:
            step(self.encode_sentences(batch))
        return self.token_count / (time.process_time() - started)

    def run_vulnlore(self, passes: int, *arguments: str | Path) -> Measurement:
        """Runs a command whose last argument is a file of the sentences, shuffled and repeated."""
        sentences = random.Random(1).sample(self.sentences, len(self.sentences)) * passes
        file = self.scratch / "sentences.conll"
        file.write_text("\n".join("".join(f"{word} {tag}\n" for word, tag in s) for s in sentences))
        return measure_command([VULNLORE, "tagger", *arguments, file, "--threads", "1"])

    def measure_vulnlore_rate(self, *arguments: str | Path) -> tuple[float, float]:
        """Returns tokens per CPU second of two additional passes, and the peak megabytes."""
        once, thrice = (self.run_vulnlore(passes, *arguments) for passes in (1, 3))
        return 2 * self.token_count / (thrice.cpu_seconds - once.cpu_seconds), thrice.peak_megabytes

    def make_onnx_steps(self) -> dict[str, Step]:
        plain, fused = self.scratch / "plain.onnx", self.scratch / "fused.onnx"
        inputs = dict(self.encode_sentences([self.sentences[0], self.sentences[-1]]))
        model = self.load_model(attn_implementation="eager").eval()
        axes = {name: {0: "batch", 1: "length"} for name in [*inputs, "logits"]}
        torch.onnx.export(
            model,
            (),
            plain,
            kwargs=inputs,
            input_names=list(inputs),
            output_names=["logits"],
            dynamic_axes=axes,
            dynamo=False,
        )
        sizes = (model.config.num_attention_heads, model.config.hidden_size)
        optimized = optimize_model(str(plain), "bert", *sizes)
        optimized.save_model_to_file(str(fused))
        print("fused:", {k: n for k, n in optimized.get_fused_operator_statistics().items() if n})
        steps: dict[str, Step] = {}
        for file in (plain, fused):
            quantized = file.with_suffix(".int8")
            quantize_dynamic(file, quantized, extra_options={"DefaultTensorType": 1})
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            session = onnxruntime.InferenceSession(quantized, options)
            steps[f"ONNX Runtime int8, {file.stem}"] = partial(run_session, session)
        return steps

    def compare_tagging(self) -> None:
        steps = self.make_onnx_steps()
        for name, dtype in (("fp32", torch.float32), ("bf16", torch.bfloat16)):
            steps[f"PyTorch {name}"] = partial(run_inference, self.load_model(dtype=dtype).eval())
        for name, step in steps.items():
            peer_rate, size = max(
                (self.measure_peer_rate(step, size), size) for size in BATCH_SIZES
            )
            vulnlore_rate, _ = self.measure_vulnlore_rate(
                "tag", "--model", self.tagger, "--format", "conll"
            )
            print(
                f"{name}, batches of {size}: {peer_rate:.0f}; "
                f"ours {vulnlore_rate:.0f}; {vulnlore_rate / peer_rate:.2f}x"
            )

    def make_training_step(self, autocast: bool) -> Step:
        model = self.load_model(attention_probs_dropout_prob=0).train()
        optimizer = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)
        return partial(run_training_step, model, optimizer, autocast)

    def compare_training(self) -> None:
        # Every weight is trained and every sentence is seen, as in the peer.
        settings = f"--batch-size {TRAINING_BATCH_SIZE} --epochs 1 --freeze 0 --revisit 1 --swap 0"
        vulnlore_rate, peak = self.measure_vulnlore_rate(
            "train",
            *settings.split(),
            "--hold-out",
            "0",
            "--save-every",
            "9999",
            "--from",
            self.tagger,
            "-o",
            self.scratch / "trained",
            "--train",
        )
        print(f"ours: {vulnlore_rate:.0f}, in {peak:.0f} MB")
        for name in ("fp32", "bf16 autocast"):
            peer_rate = self.measure_peer_rate(
                self.make_training_step(name != "fp32"), TRAINING_BATCH_SIZE
            )
            print(f"PyTorch {name}: {peer_rate:.0f}; {vulnlore_rate / peer_rate:.2f}x")


def run_session(session: Any, inputs: Any) -> None:
    session.run(None, {node.name: inputs[node.name].numpy() for node in session.get_inputs()})


def run_inference(model: Any, inputs: Any) -> None:
    with torch.inference_mode():
        model(**inputs)


def run_training_step(model: Any, optimizer: Any, autocast: bool, inputs: Any) -> None:
    with torch.autocast("cpu", torch.bfloat16, enabled=autocast):
        loss = model(**inputs, labels=inputs["input_ids"] % model.num_labels).loss
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
    optimizer.step()
    optimizer.zero_grad()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["tag", "train", "parity"])
    parser.add_argument("tagger", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sentences", type=int, default=128)
    parser.add_argument("--texts", type=Path, nargs="+", default=[], help="more files to tokenize")
    options = parser.parse_args()
    if options.work == "parity":
        check_parity(options.tagger, options.file, options.sentences, options.texts)
        return
    with tempfile.TemporaryDirectory() as scratch:
        bench = TaggerBenchmark(options.tagger, options.file, options.sentences, Path(scratch))
        bench.compare_tagging() if options.work == "tag" else bench.compare_training()


if __name__ == "__main__":
    main()
