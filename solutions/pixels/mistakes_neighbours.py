"""Known mistakes in `knn_vote`, `knn_predict`."""

from collections import Counter

import mistakes as shared
import numpy as np
import reference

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
UNSTABLE_AND_NEAREST = {
    "en": "You miss both rules for ties: equal distances are not always taken by lower index, "
    "and a tied vote does not always go to the smallest label. Mend them one at a time.",
    "zh-TW": "兩條平手規則你都沒有遵守：距離相同時不一定先取索引較小的，票數平手時也不一定選最小的標籤。"
    "請一次修正一條。",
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
AVERAGES_LABELS = {
    "en": "You average the labels. They are names, not amounts, so count them.",
    "zh-TW": "你對標籤取了平均。標籤是名稱而不是數量，應該計票。",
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


def _count_in_table(voters, length):
    votes = np.zeros(length)
    for label in voters:
        votes[label] += 1
    return votes.argmax()


@mistake(of="knn_vote", hint=FARTHEST)
def vote_farthest(distances, labels, k):
    return _winner(labels[_order(distances)[::-1][:k]])


@mistake(of="knn_vote", hint=NEAREST_ONLY)
def vote_nearest_only(distances, labels, k):
    return labels[distances.argmin()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You let the first k labels vote, whatever their distances. "
        "The labels have to follow the order of the distances.",
        "zh-TW": "你不管距離，直接讓前 k 個標籤投票。標籤必須跟著距離的順序排。",
    },
)
def vote_unsorted(distances, labels, k):
    return _winner(labels[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You sort the labels by their own values, which parts them from their distances. "
        "They have to follow the order of the distances.",
        "zh-TW": "你依照標籤本身的大小來排序，它們就和距離對不上了。標籤必須跟著距離的順序排。",
    },
)
def vote_sorts_labels(distances, labels, k):
    return _winner(np.sort(labels)[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You let three neighbours vote, whatever `k` is. Use the argument.",
        "zh-TW": "不論 `k` 是多少，你都讓三個鄰居投票。請使用這個參數。",
    },
)
def vote_always_three(distances, labels, k):
    return _winner(_voters(distances, labels, 3))


@mistake(
    of="knn_vote",
    hint={
        "en": "You lower an even `k` to an odd one. Exactly k neighbours vote, and there is a rule for ties.",
        "zh-TW": "你把偶數的 `k` 減成奇數了。必須恰好 k 個鄰居投票，平手另有規則。",
    },
)
def vote_odd_k(distances, labels, k):
    return _winner(_voters(distances, labels, k - 1 + k % 2))


@mistake(
    of="knn_vote",
    hint={
        "en": "You fall back on the nearest neighbour unless a label has over half of the votes. "
        "The most votes are enough.",
        "zh-TW": "只要沒有標籤過半，你就改用最近的鄰居。其實票數最多就夠了。",
    },
)
def vote_needs_majority(distances, labels, k):
    voters = _voters(distances, labels, k)
    return _winner(voters) if np.bincount(voters).max() > k / 2 else voters[0]


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the label together with its count. The result is the label alone.",
        "zh-TW": "你把標籤和票數一起回傳了。結果只需要標籤。",
    },
)
def vote_returns_pair(distances, labels, k):
    return Counter(_voters(distances, labels, k).tolist()).most_common(1)[0]


@mistake(
    of="knn_vote",
    hint={
        "en": "Your table of votes has one place per distinct label, but labels have gaps. "
        "A label can be larger than their number.",
        "zh-TW": "你的計票表只替每種出現過的標籤留一格，但標籤並不連續。標籤的值可能比種類數還大。",
    },
)
def vote_table_sized_by_labels(distances, labels, k):
    return _count_in_table(_voters(distances, labels, k), len(set(labels)))


@mistake(
    of="knn_vote",
    hint={
        "en": "Neighbours far beyond the k nearest get a vote too. Only the k nearest have a say.",
        "zh-TW": "遠在最近 k 個之外的鄰居也投到票了。只有最近的 k 個才有投票權。",
    },
)
def vote_everyone(distances, labels, k):
    return _winner(labels)


@mistake(
    of="knn_vote",
    hint={
        "en": "A neighbour beyond the k nearest gets a vote. Check where your slice or loop ends.",
        "zh-TW": "最近的 k 個以外的鄰居也投到票了。檢查切片或迴圈在哪裡結束。",
    },
)
def vote_one_too_many(distances, labels, k):
    return _winner(_voters(distances, labels, k + 1))


@mistake(
    of="knn_vote",
    hint={
        "en": "You leave the k-th nearest out of the vote. A slice stops before its end index.",
        "zh-TW": "你沒有讓第 k 近的鄰居投票。切片不包含結尾的索引。",
    },
)
def vote_one_too_few(distances, labels, k):
    return _winner(_voters(distances, labels, max(k - 1, 1)))


@mistake(
    of="knn_vote",
    hint={
        "en": "You skip the nearest neighbour. "
        "The query is not among the training images, so there is nothing to leave out.",
        "zh-TW": "你跳過了最近的鄰居。查詢影像並不在訓練影像之中，不需要排除任何一個。",
    },
)
def vote_skips_nearest(distances, labels, k):
    return _winner(_voters(distances, labels, k + 1)[1:])


@mistake(
    of="knn_vote",
    hint={
        "en": "You leave out neighbours at distance 0. An identical image is the nearest there can be.",
        "zh-TW": "你排除了距離為 0 的鄰居。一模一樣的影像正是最近的鄰居。",
    },
)
def vote_skips_zero_distance(distances, labels, k):
    return _winner(_voters(distances[distances > 0], labels[distances > 0], k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the label of the k-th nearest alone. All k neighbours have a vote.",
        "zh-TW": "你只回傳第 k 近的那個標籤。k 個鄰居每個都有一票。",
    },
)
def vote_kth_only(distances, labels, k):
    return _voters(distances, labels, k)[-1]


@mistake(
    of="knn_vote",
    hint={
        "en": "You use the distances' ranks as indices, or the indices as ranks. "
        "`argsort` tells you where the smallest is, then the next.",
        "zh-TW": "你把距離的名次當成索引，或把索引當成名次。"
        "`argsort` 給的是最小的在哪裡、次小的在哪裡，依此類推。",
    },
)
def vote_ranks_as_indices(distances, labels, k):
    return _winner(labels[_order(distances) < k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the winner's number of votes. The question asks which label got them.",
        "zh-TW": "你回傳的是獲勝者的票數。題目要的是得到這些票的標籤。",
    },
)
def vote_returns_count(distances, labels, k):
    return np.bincount(_voters(distances, labels, k)).max()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the winner's position among the distinct labels. "
        "Labels have gaps, so a position is not a label.",
        "zh-TW": "你回傳的是獲勝者在相異標籤中的位置。標籤並不連續，位置不等於標籤。",
    },
)
def vote_returns_position(distances, labels, k):
    return np.unique(_voters(distances, labels, k), return_counts=True)[1].argmax()


@mistake(
    of="knn_vote",
    hint={
        "en": "You find the winner's position among the distinct labels, "
        "but look it up among the neighbours. Those are two different arrays.",
        "zh-TW": "你找出獲勝者在相異標籤中的位置，卻拿它到鄰居裡去查。這是兩個不同的陣列。",
    },
)
def vote_position_in_voters(distances, labels, k):
    voters = _voters(distances, labels, k)
    return voters[np.unique(voters, return_counts=True)[1].argmax()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You return a training image's index. The vote is among the neighbours' labels.",
        "zh-TW": "你回傳的是訓練影像的索引。投票的對象是鄰居的標籤。",
    },
)
def vote_on_indices(distances, labels, k):
    return _winner(_order(distances)[:k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the neighbours' labels without counting them. "
        "The result is the one label that wins.",
        "zh-TW": "你回傳了鄰居的標籤，卻沒有計票。結果應該是獲勝的那一個標籤。",
    },
)
def vote_returns_voters(distances, labels, k):
    return _voters(distances, labels, k)


@mistake(of="knn_vote", hint=AVERAGES_LABELS)
def vote_rounded_mean(distances, labels, k):
    return round(_voters(distances, labels, k).mean())


@mistake(of="knn_vote", hint=AVERAGES_LABELS)
def vote_truncated_mean(distances, labels, k):
    return int(_voters(distances, labels, k).mean())


@mistake(
    of="knn_vote",
    hint={
        "en": "You take the median of the labels. Labels are names with no order, so count them.",
        "zh-TW": "你取了標籤的中位數。標籤只是名稱，沒有大小之分，應該計票。",
    },
)
def vote_median(distances, labels, k):
    return int(np.median(_voters(distances, labels, k)))


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the largest label, however few votes it has. Compare the counts, not the labels.",
        "zh-TW": "不論票數多寡，你都回傳最大的標籤。要比較的是票數，不是標籤。",
    },
)
def vote_largest_label(distances, labels, k):
    return _voters(distances, labels, k).max()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return the smallest label, however few votes it has. That rule is only for ties.",
        "zh-TW": "不論票數多寡，你都回傳最小的標籤。這條規則只用於平手。",
    },
)
def vote_smallest_label(distances, labels, k):
    return _voters(distances, labels, k).min()


@mistake(
    of="knn_vote",
    hint={
        "en": "You return a label that was outvoted. Check the direction of your comparison.",
        "zh-TW": "你回傳的是票數較少的標籤。檢查比較的方向。",
    },
)
def vote_least_frequent(distances, labels, k):
    candidates, votes = np.unique(_voters(distances, labels, k), return_counts=True)
    return candidates[votes.argmin()]


@mistake(
    of="knn_vote",
    hint={
        "en": "You give nearer neighbours heavier votes. Here each of the k counts the same.",
        "zh-TW": "你讓較近的鄰居擁有較重的票。這裡 k 個鄰居的票一樣重。",
    },
)
def vote_weighted(distances, labels, k):
    nearest = _order(distances)[:k]
    return np.bincount(labels[nearest], 1 / (distances[nearest] + 1e-8)).argmax()


@mistake(of="knn_vote", hint=TIE_TO_NEAREST)
def vote_tie_to_nearest(distances, labels, k):
    return _first_of_tied(_voters(distances, labels, k))


@mistake(of="knn_vote", hint=TIE_TO_LARGEST)
def vote_tie_to_largest(distances, labels, k):
    return _first_of_tied(np.sort(_voters(distances, labels, k))[::-1])


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, your winner depends on the order of a `set`, which is not sorted. "
        "The smallest label must win.",
        "zh-TW": "票數平手時，你的結果取決於 `set` 的順序，而它並沒有排序。應該由最小的標籤獲勝。",
    },
)
def vote_tie_by_set(distances, labels, k):
    voters = _voters(distances, labels, k).tolist()
    return max(set(voters), key=voters.count)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that you met last. "
        "Read the rule for tied votes again.",
        "zh-TW": "票數平手時，你選了最後才遇到的標籤。請再讀一次票數平手的規則。",
    },
)
def vote_tie_to_last_seen(distances, labels, k):
    votes = Counter(_voters(distances, labels, k).tolist())
    return max(reversed(votes), key=votes.get)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that reached that count first. "
        "Finish counting before you apply the rule for ties.",
        "zh-TW": "票數平手時，你選了最先達到該票數的標籤。請先計完票，再套用平手規則。",
    },
)
def vote_tie_to_first_there(distances, labels, k):
    votes = Counter(_voters(distances, labels, k)[::-1].tolist())
    return max(reversed(votes), key=votes.get)


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label that comes first in `labels`. "
        "The index settles equal distances, not tied votes.",
        "zh-TW": "票數平手時，你選了在 `labels` 中最先出現的標籤。索引是用來處理距離相同，不是票數平手。",
    },
)
def vote_tie_to_lowest_index(distances, labels, k):
    return _first_of_tied(labels[np.sort(_order(distances)[:k])])


@mistake(
    of="knn_vote",
    hint={
        "en": "When votes are tied, you pick the label whose neighbours are nearer in total. "
        "Read the rule for tied votes again.",
        "zh-TW": "票數平手時，你選了鄰居距離總和較小的標籤。請再讀一次票數平手的規則。",
    },
)
def vote_tie_by_total_distance(distances, labels, k):
    nearest = _order(distances)[:k]
    votes, totals = np.bincount(labels[nearest]), np.bincount(labels[nearest], distances[nearest])
    return np.lexsort((totals, -votes))[0]


@mistake(of="knn_vote", hint=UNSTABLE)
def vote_unstable_sort(distances, labels, k):
    return _winner(labels[np.argsort(distances)[:k]])


@mistake(of="knn_vote", hint=UNSTABLE_AND_NEAREST)
def vote_unstable_and_tie_to_nearest(distances, labels, k):
    return _first_of_tied(labels[np.argsort(distances)[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Of equal distances, you take the higher index first. Read the rule for equal distances again.",
        "zh-TW": "距離相同時，你先取索引較大的。請再讀一次距離相同時的規則。",
    },
)
def vote_higher_index_first(distances, labels, k):
    return _winner(_voters(distances[::-1], labels[::-1], k))


@mistake(of="knn_vote", hint=TIE_BY_LABEL)
def vote_smaller_label_first(distances, labels, k):
    return _winner(labels[np.lexsort((labels, distances))[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "You miss both rules for ties: equal distances go by label, "
        "and a tied vote goes to the nearest neighbour. Read which rule settles which tie.",
        "zh-TW": "兩條平手規則你都沒有遵守：距離相同時你看標籤，票數平手時你選最近的鄰居。"
        "請看清楚哪條規則處理哪種平手。",
    },
)
def vote_tie_rules_swapped(distances, labels, k):
    return _first_of_tied(labels[np.lexsort((labels, distances))[:k]])


@mistake(
    of="knn_vote",
    hint={
        "en": "You let everyone who ties with the k-th neighbour vote. "
        "Exactly k may vote, and the index decides who.",
        "zh-TW": "你讓所有與第 k 個鄰居等距的都投票。只能恰好 k 個投票，由索引決定是誰。",
    },
)
def vote_keeps_all_tied(distances, labels, k):
    return _winner(labels[distances <= np.sort(distances)[k - 1]])


@mistake(
    of="knn_vote",
    hint={
        "en": "When distances are equal, you count the first of those neighbours again and again. "
        "Keep track of indices instead of searching for a value.",
        "zh-TW": "距離相同時，你重複計算了其中的第一個鄰居。請記住索引，不要用數值去搜尋。",
    },
)
def vote_finds_index_by_value(distances, labels, k):
    return _winner(labels[[distances.tolist().index(value) for value in np.sort(distances)[:k]]])


@mistake(
    of="knn_vote",
    hint={
        "en": "Neighbours at equal distances overwrite one another, as the keys of a dict do. "
        "Each of them needs its own vote.",
        "zh-TW": "距離相同的鄰居互相覆蓋了，就像 dict 的鍵一樣。每個鄰居都要有自己的一票。",
    },
)
def vote_distances_as_keys(distances, labels, k):
    label_at = dict(zip(distances, labels))
    return _winner([label_at[value] for value in sorted(label_at)[:k]])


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


@mistake(
    of="knn_vote",
    hint={
        "en": "You treat `k` as a distance. It is the number of neighbours.",
        "zh-TW": "你把 `k` 當成距離了。它是鄰居的個數。",
    },
)
def vote_k_as_radius(distances, labels, k):
    return _winner(labels[distances <= k])


@mistake(
    of="knn_vote",
    hint={
        "en": "You round or nudge the distances, so very close ones change places. Compare them as they are.",
        "zh-TW": "你把距離捨入或微調了，非常接近的距離就換了順序。請直接比較原本的值。",
    },
)
def vote_rounds_distances(distances, labels, k):
    return _winner(_voters(distances.round(6), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You cut the distances down to integers, so different ones look equal. "
        "Compare them as they are.",
        "zh-TW": "你把距離截成整數，不同的距離就變得一樣了。請直接比較原本的值。",
    },
)
def vote_whole_distances(distances, labels, k):
    return _winner(_voters(distances.astype(int), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You compare the distances with too little precision, so close ones look equal. "
        "Compare them as they are.",
        "zh-TW": "你比較距離時的精度不夠，相近的距離就變得一樣了。請直接比較原本的值。",
    },
)
def vote_in_float32(distances, labels, k):
    return _winner(_voters(distances.astype(np.float32), labels, k))


@mistake(
    of="knn_vote",
    hint={
        "en": "Your table of votes is too short for large labels. "
        "They go up to 999, however few of them occur.",
        "zh-TW": "你的計票表太短，放不下較大的標籤。不論出現幾種，標籤最大可以到 999。",
    },
)
def vote_ten_classes(distances, labels, k):
    return _count_in_table(_voters(distances, labels, k), 10)


@mistake(
    of="knn_vote",
    hint={
        "en": "You keep labels in `uint8`, so those above 255 wrap round. They go up to 999.",
        "zh-TW": "你用 `uint8` 存放標籤，超過 255 的就繞回了。標籤最大可以到 999。",
    },
)
def vote_labels_in_uint8(distances, labels, k):
    return _winner(_voters(distances, labels.astype(np.uint8), k))


@mistake(
    of="knn_vote",
    hint={
        "en": "You never count votes for label 0. It is a label like any other.",
        "zh-TW": "你沒有計算標籤 0 的票。它和其他標籤一樣。",
    },
)
def vote_ignores_label_zero(distances, labels, k):
    votes = np.bincount(_voters(distances, labels, k))
    votes[0] = 0
    return votes.argmax()


@mistake(
    of="knn_vote",
    hint={
        "en": "You change `distances`, which belongs to the caller. Work on a copy, or on indices.",
        "zh-TW": "你改動了 `distances`，而它屬於呼叫者。請改用複本或索引來處理。",
    },
)
def vote_overwrites_distances(distances, labels, k):
    nearest = _order(distances)[:k]
    distances[nearest] = np.inf
    return _winner(labels[nearest])


@mistake(of="knn_predict", hint=shared.UINT8_WRAPS)
def predict_wraps_in_uint8(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(np.abs(train_x - query)), train_y, k)) for query in queries]


@mistake(of="knn_predict", hint=shared.UINT8_WRAPS)
def predict_wraps_the_other_way(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(np.abs(query - train_x)), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "You rank the training images by L2 distance. This question uses L1.",
        "zh-TW": "你用 L2 距離來排列訓練影像。這一題用的是 L1。",
    },
)
def predict_by_l2(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(shared.gaps(train_x, query) ** 2), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "You add up signed differences, so they cancel each other. "
        "A distance counts a gap in either direction.",
        "zh-TW": "你加總的是帶正負號的差，它們會互相抵消。不論差距朝哪個方向，距離都要算進去。",
    },
)
def predict_signed(train_x, train_y, queries, k):
    return [_winner(_voters(_totals(shared.gaps(train_x, query)), train_y, k)) for query in queries]


@mistake(
    of="knn_predict",
    hint={
        "en": "Your code works only for flat images. A distance must add up over every axis but the first.",
        "zh-TW": "你的程式只能處理已攤平的影像。距離必須沿著第一個軸以外的所有軸加總。",
    },
)
def predict_flat_images_only(train_x, train_y, queries, k):
    return [
        _winner(_voters(np.abs(shared.gaps(train_x, query)).sum(axis=1), train_y, k)) for query in queries
    ]


@mistake(of="knn_predict", hint=NEAREST_ONLY)
def predict_nearest_only(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, 1)


@mistake(of="knn_predict", hint=FARTHEST)
def predict_farthest(train_x, train_y, queries, k):
    return [_winner(_voters(-row, train_y, k)) for row in _l1_table(train_x, queries)]


@mistake(
    of="knn_predict",
    hint={
        "en": "A neighbour beyond the k nearest gets a vote. Check where your slice or loop ends.",
        "zh-TW": "最近的 k 個以外的鄰居也投到票了。檢查切片或迴圈在哪裡結束。",
    },
)
def predict_one_too_many(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, k + 1)


@mistake(
    of="knn_predict",
    hint={
        "en": "You return after the first query. Every query needs a label.",
        "zh-TW": "你處理完第一張查詢影像就回傳了。每一張都需要一個標籤。",
    },
)
def predict_first_query_only(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries[:1], k)


@mistake(of="knn_predict", hint=UNSTABLE)
def predict_unstable_sort(train_x, train_y, queries, k):
    return [_winner(train_y[np.argsort(row)[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=UNSTABLE_AND_NEAREST)
def predict_unstable_and_tie_to_nearest(train_x, train_y, queries, k):
    return [_first_of_tied(train_y[np.argsort(row)[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_BY_LABEL)
def predict_smaller_label_first(train_x, train_y, queries, k):
    return [_winner(train_y[np.lexsort((train_y, row))[:k]]) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_TO_NEAREST)
def predict_tie_to_nearest(train_x, train_y, queries, k):
    return [_first_of_tied(_voters(row, train_y, k)) for row in _l1_table(train_x, queries)]


@mistake(of="knn_predict", hint=TIE_TO_LARGEST)
def predict_tie_to_largest(train_x, train_y, queries, k):
    return [_first_of_tied(np.sort(_voters(row, train_y, k))[::-1]) for row in _l1_table(train_x, queries)]


@mistake(
    of="knn_predict",
    hint={
        "en": "You store the labels in the images' dtype, so those above 255 wrap round in `uint8`. "
        "Labels go up to 999.",
        "zh-TW": "你用影像的型別存放標籤，超過 255 的標籤在 `uint8` 裡就繞回了。標籤最大可以到 999。",
    },
)
def predict_labels_in_image_dtype(train_x, train_y, queries, k):
    return reference.knn_predict(train_x, train_y, queries, k).astype(queries.dtype)
