"""`transformers_lora_peer.py BATCHES LOG FOLDER` fine-tunes NLLB with Transformers and PEFT.

Eager mode, float32, adapters on every linear map of the layers, padded length-sorted batches, the
default attention, logits for real tokens only, and fused AdamW.
"""

import sys
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import M2M100ForConditionalGeneration

from pytorch_loop import run_updates
from update_log import UpdateLog
from workload import Workload
from workload_finetune import CLIP_NORM, LEARNING_RATE, LORA_RANK, WEIGHT_DECAY

MAPS = ["q_proj", "k_proj", "v_proj", "out_proj", "fc1", "fc2"]


class Translator(nn.Module):
    def __init__(self, folder: str) -> None:
        super().__init__()
        model = M2M100ForConditionalGeneration.from_pretrained(
            folder, dtype=torch.float32, use_cache=False
        )
        adapters = LoraConfig(r=LORA_RANK, lora_alpha=2 * LORA_RANK, target_modules=MAPS)
        self.nllb = inject_adapter_in_model(adapters, model)

    def forward(self, src: Tensor, src_real: Tensor, trg: Tensor, trg_real: Tensor) -> Tensor:
        # The decoder reads its start token before the language's, as in xtrain.
        inputs = functional.pad(trg, (1, 0), value=self.nllb.config.decoder_start_token_id)
        states = self.nllb.model(src, attention_mask=src_real, decoder_input_ids=inputs)
        return self.nllb.lm_head(states.last_hidden_state[:, 1:][trg_real])


def train(work: Workload, log: UpdateLog, folder: str) -> None:
    torch.manual_seed(1)
    model = Translator(folder).train()
    adapters = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(adapters, lr=LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    run_updates(model, optimizer, work, log, clip_norm=CLIP_NORM)


if __name__ == "__main__":
    train(Workload.load(Path(sys.argv[1])), UpdateLog(Path(sys.argv[2])), sys.argv[3])
