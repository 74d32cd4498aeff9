"""Known mistakes in `knn_vote`, `knn_predict`."""

from collections import Counter

import mistakes as shared
import numpy as np

from fenshu.course import mistake

TIE_TO_NEAREST = {
    "en": "When votes are tied, you pick the label with the nearest neighbour. "
    "Read the rule for tied votes again.",
    "zh-TW": "票數平手時，你選了擁有最近鄰居的標籤。請再讀一次票數平手的規則。",
}
TIE_TO_LARGEST = {
    "en": "When votes are tied, you pick the largest label. Read the rule for tied votes again.",
    "zh-TW": "票數平手時，你選了最大的標籤。請再讀一次票數平手的規則。",
}
UNSTABLE = {
    "en": "Of equal distances, you do not always take the lower index first. "
    "NumPy's default sort and its partition may reorder equal values: look up what a stable sort is.",
    "zh-TW": "距離相同時，你不一定先取索引較小的。"
    "NumPy 預設的排序和 partition 可能打亂相等的值，查查看什麼是穩定排序。",
}
TIE_BY_LABEL = {
    "en": "Of equal distances, you take the smaller label first. There it is the index that decides.",
    "zh-TW": "距離相同時，你先取標籤較小的。這時該看的是索引。",
}
FARTHEST = {
    "en": "You let far neighbours vote instead of the nearest. A small distance means similar.",
    "zh-TW": "你讓遠的鄰居投票，而不是最近的。距離小才代表相似。",
}
NEAREST_ONLY = {
    "en": "You return the nearest neighbour's label, whatever `k` is. All k neighbours have a vote.",
    "zh-TW": "不論 `k` 是多少，你都回傳最近那個鄰居的標籤。k 個鄰居每個都有一票。",
}


def _totals(images):
    return images.reshape(len(images), -1).sum(axis=1, dtype=float)


def _l1_table(train_x, queries):
    return [_totals(np.abs(shared.gaps(train_x, query))) for query in queries]


def _order(distances):
    return np.argsort(distances, kind="stable")


def _voters(distances, labels, k):
    return labels[_order(distances)[:k]]


def _winner(voters):
    return np.bincount(voters).argmax()


def _first_of_tied(voters):
    return Counter(voters.tolist()).most_common(1)[0][0]


@mistake(of="knn_vote", hint=FARTHEST)
def vote_farthest(distances, labels, k):
    return _winner(labels[_order(distances)[::-1][:k]])


@mistake(of="knn_vote", hint=NEAREST_ONLY)
def vote_nearest_only(distances, labels, k):
    return labels[distances.argmin()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the winner's number of votes. The question asks which label got them.",
        "zh-TW": "你回傳的是獲勝者的票數。題目要的是得到這些票的標籤。",
    },
)
def vote_returns_count(distances, labels, k):
    return np.bincount(_voters(distances, labels, k)).max()


@mistake(of="knn_vote", hint=TIE_TO_NEAREST)
def vote_tie_to_nearest(distances, labels, k):
    return _first_of_tied(_voters(distances, labels, k))


@mistake(of="knn_vote", hint=TIE_TO_LARGEST)
def vote_tie_to_largest(distances, labels, k):
    return _first_of_tied(np.sort(_voters(distances, labels, k))[::-1])


@mistake(of="knn_vote", hint=UNSTABLE)
def vote_unstable_sort(distances, labels, k):
    return _winner(labels[np.argsort(distances)[:k]])


@mistake(of="knn_vote", hint=TIE_BY_LABEL)
def vote_smaller_label_first(distances, labels, k):
    return _winner(labels[np.lexsort((labels, distances))[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Your partition index is out of range when k equals N. "
        "Mind too that a partition does not keep equal distances in order.",
        "zh-TW": "k 等於 N 時，你的 partition 索引超出範圍。另外要注意，partition 不會保持等距鄰居的順序。",
    },
)
def vote_partition_at_k(distances, labels, k):
    return _winner(labels[np.argpartition(distances, k)[:k]])


@mistake(of="knn_predict", hint=shared.UINT8_WRAPS)
def predict_wraps_in_uint8(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(np.abs(train_x - query)), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "You rank the training images by L2 distance. This question uses L1.",
        "zh-TW": "你用 L2 距離來排列訓練影像。這一題用的是 L1。",
    },
)
def predict_by_l2(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(shared.gaps(train_x, query) ** 2), train_y, k)) for query in queries]


@mistake(of="knn_predict", hint=UNSTABLE)
def predict_unstable_sort(train_x, train_y, queries, k):
    return [_winner(train_y[np.argsort(row)[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_TO_NEAREST)
def predict_tie_to_nearest(train_x, train_y, queries, k):
    return [_first_of_tied(_voters(row, train_y, k)) for row in _l1_table(train_x, queries)]
