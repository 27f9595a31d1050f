"""Sentences of different lengths, through an attention layer."""

import tensorlab as torch
from tensorlab import nn
from tensorlab.nn.utils.rnn import pad_sequence
from tensorlab.utils.data import DataLoader

torch.manual_seed(8)
sentences = [([4, 2, 7], 1), ([3], 0), ([5, 5, 1, 6], 1), ([2, 6], 0)]


def joined(examples):
    words, labels = zip(*examples, strict=True)
    return pad_sequence([torch.LongTensor(each) for each in words], batch_first=True), torch.tensor(labels)


table, attend = nn.Embedding(8, 6, padding_idx=0), nn.MultiheadAttention(6, num_heads=3, batch_first=True)
head = nn.Sequential(nn.Conv1d(6, 4, 2, padding="same"), nn.MaxPool1d(2, ceil_mode=True), nn.Softplus())
for words, labels in DataLoader(sentences, batch_size=2, collate_fn=joined):
    x = table(words)
    mixed, weights = attend(x, x, x, key_padding_mask=words == 0)
    scores = nn.LogSoftmax(dim=1)(head(mixed.permute(0, 2, 1)).mean(-1))
    nn.NLLLoss()(scores, labels).backward()
    print(words, weights[1].round(decimals=2), table.weight.grad[0].abs().sum())
print(nn.functional.cosine_similarity(table.weight[1:3], table.weight[3:5]))
