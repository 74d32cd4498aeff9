"""Other right answers, which must all get full marks. Some are slow on purpose."""

import heapq
import math
from collections import Counter
from functools import reduce

import numpy as np
import reference

from fenshu.course import alternative


@alternative(of="l1_distance")
def l1_in_loops(first, second):
    total = 0
    for index in np.ndindex(first.shape):
        total += abs(float(first[index]) - float(second[index]))
    return total


@alternative(of="l1_distance")
def l1_larger_minus_smaller(a, b):
    return (np.maximum(a, b) - np.minimum(a, b)).sum()


@alternative(of="l1_distance")
def l1_as_norm(a, b):
    return np.linalg.norm(np.subtract(a, b, dtype=float).ravel(), 1)


@alternative(of="l1_distance")
def l1_by_recursion(a, b):
    def walk(x, y):
        return math.fsum(map(walk, x, y)) if isinstance(x, list) else abs(x - y)

    return walk(a.tolist(), b.tolist())


@alternative(of="l1_distance")
def l1_widens_only_uint8(a, b):
    if a.dtype == np.uint8:
        a, b = a.astype(np.int16), b.astype(np.int16)
    return np.array(np.abs(a - b).sum())


@alternative(of="l2_distance")
def l2_from_math(p, q):
    return math.dist(p.ravel().tolist(), q.ravel().tolist())


@alternative(of="l2_distance")
def l2_expanded(a, b):
    a, b = a.astype(float).ravel(), b.astype(float).ravel()
    return np.sqrt(a @ a + b @ b - 2 * a @ b)


@alternative(of="l2_distance")
def l2_in_loops(a, b):
    return sum((x.item() - y.item()) ** 2 for x, y in zip(a.flat, b.flat)) ** 0.5


@alternative(of="knn_vote")
def vote_by_selection(dists, classes, count):
    left, votes = dists.tolist(), {}
    for _ in range(count):
        best = 0
        for i in range(len(left)):
            if left[i] < left[best]:
                best = i
        left[best] = math.inf
        votes[classes[best]] = votes.get(classes[best], 0) + 1
    return min(votes, key=lambda label: (-votes[label], label))


@alternative(of="knn_vote")
def vote_with_heap(distances, labels, k):
    votes = Counter(labels[i] for i in heapq.nsmallest(k, range(len(labels)), key=distances.__getitem__))
    return min(label for label, count in votes.items() if count == max(votes.values()))


@alternative(of="knn_vote")
def vote_with_lexsort(distances, labels, k):
    return np.bincount(labels[np.lexsort((np.arange(len(labels)), distances))[:k]], minlength=1000).argmax()


@alternative(of="knn_vote")
def vote_by_threshold(distances, labels, k):
    limit = np.partition(distances, k - 1)[k - 1]
    voters = [*labels[distances < limit].tolist(), *labels[distances == limit].tolist()][:k]
    return max(sorted(voters), key=voters.count)


@alternative(of="knn_predict")
def predict_in_loops(images, classes, tests, k):
    result = []
    for test in tests:
        distances = [sum(abs(int(x) - int(y)) for x, y in zip(image.flat, test.flat)) for image in images]
        voters = [classes[i] for _, i in sorted(zip(distances, range(len(images))))[:k]]
        result.append(max(sorted(voters), key=voters.count))
    return result


@alternative(of="knn_predict")
def predict_by_broadcasting(train_x, train_y, queries, k):
    gaps = np.abs(queries[:, None].astype(np.int16) - train_x[None])
    table = gaps.sum(axis=tuple(range(2, gaps.ndim)))
    return np.array([np.bincount(row).argmax() for row in train_y[table.argsort(kind="stable")[:, :k]]])


@alternative(of="knn_predict")
def predict_from_earlier_answers(train_x, train_y, queries, k):
    result = np.zeros(len(queries))
    for i, query in enumerate(queries):
        distances = [reference.l1_distance(image, query) for image in train_x]
        result[i] = reference.knn_vote(distances, train_y, k)
    return result


@alternative(of="linear_scores")
def scores_in_loops(images, weights, biases):
    return np.array(
        [[sum(x * w for x, w in zip(image, row)) + b for row, b in zip(weights, biases)] for image in images]
    )


@alternative(of="linear_scores")
def scores_by_columns(X, W, b):
    return (W @ X.T + b[:, None]).T


@alternative(of="bias_trick")
def trick_in_lists(X, W, b):
    return [[[*row, 1] for row in X.tolist()], [[*row, bias] for row, bias in zip(W.tolist(), b)]]


@alternative(of="bias_trick")
def trick_by_padding(X, W, b):
    return np.pad(X, ((0, 0), (0, 1)), constant_values=1), np.insert(W, W.shape[1], b, axis=1)


@alternative(of="softmax")
def softmax_in_loops(logits):
    def one_row(row):
        top = max(row)
        total = sum(math.exp(value - top) for value in row)
        return [math.exp(value - top) / total for value in row]

    return one_row(logits) if logits.ndim == 1 else [one_row(row) for row in logits]


@alternative(of="softmax")
def softmax_from_logarithms(scores):
    return np.exp(scores - np.logaddexp.reduce(scores.astype(float), axis=-1, keepdims=True))


@alternative(of="softmax")
def softmax_from_gaps(scores):
    result = np.empty(scores.shape)
    for index in np.ndindex(scores.shape[:-1]):
        row = scores[index]
        result[index] = 1 / np.exp(np.minimum(row[None, :] - row[:, None], 700)).sum(axis=1)
    return result


@alternative(of="softmax")
def softmax_in_longdouble(scores):
    columns = scores.T.astype(np.longdouble)
    powers = np.exp(columns - columns.max(axis=0))
    return (powers / powers.sum(axis=0)).T


@alternative(of="softmax")
def softmax_with_harmless_epsilon(scores):
    powers = np.exp(scores - np.max(scores, axis=-1)[..., None])
    return powers / (powers.sum(axis=-1)[..., None] + 1e-12)


@alternative(of="cross_entropy")
def entropy_in_loops(logits, targets):
    total = 0
    for row, target in zip(logits, targets):
        top = max(row)
        total += top + math.log(sum(math.exp(value - top) for value in row)) - row[target]
    return total / len(targets)


@alternative(of="cross_entropy")
def entropy_by_logaddexp(scores, labels):
    totals = np.logaddexp.reduce(scores.astype(float), axis=1)
    return totals.mean() - np.take_along_axis(scores, labels[:, None], axis=1).mean()


@alternative(of="cross_entropy")
def entropy_with_one_hot(scores, labels):
    shifted = scores - scores.max(axis=1, keepdims=True)
    logarithms = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return -(np.eye(scores.shape[1])[labels] * logarithms).sum() / len(labels)


@alternative(of="cross_entropy")
def entropy_by_log1p(scores, labels):
    losses = []
    for row, label in zip(scores.tolist(), labels):
        *rest, top = sorted(row)
        losses.append(top - row[label] + math.log1p(math.fsum(math.exp(value - top) for value in rest)))
    return math.fsum(losses) / len(losses)


@alternative(of="cross_entropy")
def entropy_from_top_probability(scores, labels):
    gaps = scores.max(axis=1) - scores[np.arange(len(labels)), labels]
    return np.mean(gaps - np.log(reference.softmax(scores).max(axis=1)))


@alternative(of="hinge_loss")
def hinge_in_loops(s, y, delta=1):
    total = 0
    for i in range(len(s)):
        for j in range(len(s[i])):
            if j != y[i]:
                total += max(0, s[i][j] - s[i][y[i]] + delta)
    return total / len(s)


@alternative(of="hinge_loss")
def hinge_subtracting_the_margin(scores, labels, margin=1.0):
    right = np.take_along_axis(scores, labels[:, None], axis=1)
    return np.clip(scores + margin - right, 0, None).sum() / len(labels) - margin


@alternative(of="hinge_loss")
def hinge_with_mask(scores, labels, margin=1.0):
    is_right = np.eye(scores.shape[1], dtype=bool)[labels]
    bar = scores[is_right][:, None] - margin
    return np.where(~is_right & (scores > bar), scores - bar, 0).sum(axis=1).mean()


@alternative(of="hinge_loss")
def hinge_row_by_row(scores, labels, margin=1.0):
    terms = [margin - (row[label] - np.delete(row, label)) for row, label in zip(scores, labels)]
    return np.mean([((row + np.abs(row)) / 2).sum() for row in terms])


@alternative(of="l2_penalty")
def penalty_in_loops(weights, lam):
    return sum(lam * weight * weight for row in weights for weight in row)


@alternative(of="l2_penalty")
def penalty_from_norm(W, strength):
    return strength * np.linalg.norm(W) ** 2


@alternative(of="relu")
def relu_in_loops(values):
    result = values.copy()
    for index in np.ndindex(values.shape):
        result[index] = max(0, values[index])
    return result


@alternative(of="relu")
def relu_by_arithmetic(x):
    return (x + np.abs(x)) / 2


@alternative(of="mlp_forward")
def mlp_in_loops(batch, network):
    outputs = []
    for row in batch:
        for depth, (W, b) in enumerate(network):
            row = [b[j] + sum(W[j][i] * row[i] for i in range(len(row))) for j in range(len(b))]
            if depth < len(network) - 1:
                row = [max(0, value) for value in row]
        outputs.append(row)
    return outputs


@alternative(of="mlp_forward")
def mlp_by_recursion(X, layers):
    (W, b), *rest = layers
    scores = np.einsum("ni,oi->no", X, W) + b
    return mlp_by_recursion(scores * (scores > 0), rest) if rest else scores


@alternative(of="mlp_forward")
def mlp_by_columns(X, layers):
    columns = X.T.astype(np.longdouble)
    for depth, (W, b) in enumerate(layers):
        columns = W @ (columns.clip(min=0) if depth else columns) + b[:, None]
    return columns.T


@alternative(of="mlp_forward")
def mlp_with_bias_trick(X, layers):
    for layer in layers:
        X1, W1 = reference.bias_trick(X, *layer)
        X = X1 @ W1.T if layer is layers[-1] else reference.relu(X1 @ W1.T)
    return X


@alternative(of="collapse_linear")
def collapse_from_the_end(layers):
    W, b = np.eye(len(layers[-1][1])), 0
    for weights, biases in reversed(layers):
        W, b = W @ weights, b + W @ biases
    return [W.tolist(), b.tolist()]


@alternative(of="collapse_linear")
def collapse_in_homogeneous_form(stack):
    blocks = [np.block([[W, b[:, None]], [np.zeros(W.shape[1]), 1]]) for W, b in stack]
    product = reduce(lambda so_far, block: block @ so_far, blocks)
    return product[:-1, :-1], product[:-1, -1]


@alternative(of="xor_network")
def xor_from_differences():
    return [[[[1, -1], [-1, 1]], [0, 0]], [[[2, 2]], [-1]]]


@alternative(of="xor_network")
def xor_from_the_corners():
    hidden = np.array([[1.0, 1.0], [-1.0, -1.0]]), np.array([-1.0, 1.0])
    return hidden, (np.array([[-2e-12, -2e-12]]), np.array([1e-12]))


@alternative(of="xor_network")
def xor_with_huge_weights():
    return [(W * 1e12, b * 1e12 ** (depth + 1)) for depth, (W, b) in enumerate(reference.xor_network())]
