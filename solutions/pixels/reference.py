import numpy as np


def l1_distance(a, b):
    """Return the L1 distance between two images: the sum of absolute differences.

    a, b: arrays of the same shape and dtype (uint8, int64 or float64), with 1 to 4
        dimensions and up to 3,072 values, of magnitude up to 1e6.
    Returns: one number, the true distance whatever the dtype.

    >>> l1_distance(np.array([1, 7]), np.array([4, 3]))
    7.0
    """
    difference = np.subtract(a, b, dtype=np.float64)
    return float(np.abs(difference).sum())


def l2_distance(a, b):
    """Return the L2 (Euclidean) distance between two images.

    a, b: arrays of the same shape and dtype (uint8, int64 or float64), with 1 to 4
        dimensions and up to 3,072 values, of magnitude up to 1e6.
    Returns: one number, the true distance whatever the dtype.

    >>> l2_distance(np.array([1, 7]), np.array([4, 3]))
    5.0
    """
    difference = np.subtract(a, b, dtype=np.float64)
    return float(np.sqrt(np.square(difference).sum()))


def knn_vote(distances, labels, k):
    """Return the most frequent label among the k nearest training images.

    distances: (N,) floats in 0..1e6, one per training image; N is 1 to 2,000.
    labels: (N,) ints in 0..999. Some numbers in that range may never occur.
    k: an int in 1..N.
    Ties: of equal distances, the lower index is nearer; of labels with equally many
        votes, the smallest label wins.
    Returns: one label.

    >>> distances, labels = np.array([0.5, 9.0, 2.0, 1.0]), np.array([4, 4, 7, 7])
    >>> knn_vote(distances, labels, 3)
    7
    """
    nearest = np.argsort(np.asarray(distances), kind="stable")[: int(k)]
    return int(np.bincount(np.asarray(labels, dtype=int)[nearest]).argmax())


def knn_predict(train_x, train_y, queries, k):
    """Label each query by the vote of its k nearest training images, in L1 distance.

    train_x: (N, ...) images, uint8 or int64, values 0..255; N is 1 to 50. An image has
        one or more dimensions and up to 64 values.
    train_y: (N,) int labels in 0..999.
    queries: (M, ...) images of the same shape and dtype; M is 1 to 10.
    k: an int in 1..N.
    Ties: as in knn_vote. Of equal distances, the lower index is nearer; of labels with
        equally many votes, the smallest label wins.
    Returns: (M,) labels.

    >>> train_x, train_y = np.array([[0, 0], [9, 9]]), np.array([4, 7])
    >>> knn_predict(train_x, train_y, np.array([[8, 6], [1, 2]]), 1)
    array([7, 4])
    """
    train = np.asarray(train_x, dtype=np.float64)
    pixel_axes = tuple(range(1, train.ndim))
    return np.array([knn_vote(np.abs(train - query).sum(axis=pixel_axes), train_y, k) for query in queries])


def linear_scores(X, W, b):
    """Return every image's score for every class under a linear classifier.

    X: (N, D), one flattened image per row.
    W: (C, D), one class's weights per row.
    b: (C,), one bias per class.
    All are float64 of magnitude up to 1e3; N, D and C are 1 to 50. One more check
    uses CIFAR-10's sizes, D = 3,072 and C = 10.
    Returns: (N, C) scores.

    >>> W, b = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]), np.array([0.0, 0.0, 0.5])
    >>> linear_scores(np.array([[2.0, 3.0]]), W, b)
    array([[2. , 3. , 5.5]])
    """
    return np.asarray(X) @ np.asarray(W).T + np.asarray(b)


def bias_trick(X, W, b):
    """Fold the biases into the weights, so that one matrix product gives the scores.

    X: (N, D). W: (C, D). b: (C,).
    All are float64 of magnitude up to 1e3; N, D and C are 1 to 50. One more check
    uses CIFAR-10's sizes, D = 3,072 and C = 10.
    Returns: the pair (X1, W1), of shapes (N, D + 1) and (C, D + 1), such that X1 times
        the transpose of W1 gives the scores. The first D columns are those of X and W,
        and the constant 1 comes last in each row of X1.

    >>> bias_trick(np.array([[2.0, 3.0]]), np.array([[4.0, 5.0]]), np.array([6.0]))
    (array([[2., 3., 1.]]), array([[4., 5., 6.]]))
    """
    return np.column_stack([X, np.ones(len(X))]), np.column_stack([W, b])


def softmax(scores):
    """Turn scores into probabilities.

    scores: (C,) for one image or (N, C) for a batch; float64 or int64, of magnitude up
        to 1e4. Rows may lie far apart. N is 1 to 500 and C is 1 to 100.
    Returns: probabilities of the same shape, which sum to 1 along the last axis.

    >>> softmax(np.array([2.0, 0.0, -1.0])).round(3)
    array([0.844, 0.114, 0.042])
    """
    scores = np.asarray(scores)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def cross_entropy(scores, labels):
    """Return the mean over the rows of -ln p, p being the right class's probability.

    scores: (N, C) raw scores, not probabilities; float64 or int64, of magnitude up to
        1e4. Rows may lie far apart. N is 1 to 500 and C is 1 to 100.
    labels: (N,) ints in 0..C-1, the right class of each row.
    Returns: one number, accurate even when the right class trails by thousands.

    >>> scores = np.array([[2.0, 0.0, -1.0], [2.0, 0.0, -1.0]])
    >>> round(cross_entropy(scores, np.array([0, 1])), 2)  # (0.17 + 2.17) / 2
    1.17
    """
    scores = np.asarray(scores)
    shifted = scores - scores.max(axis=1, keepdims=True)
    right = shifted[np.arange(len(scores)), np.asarray(labels)]
    return float(np.mean(np.log(np.exp(shifted).sum(axis=1)) - right))


def hinge_loss(scores, labels, margin=1.0):
    """Return the multiclass hinge (SVM) loss, the mean of the rows' losses.

    A row's loss is the sum over its wrong classes j of max(0, s_j - s_label + margin).

    scores: (N, C) raw scores; float64 or int64, of magnitude up to 1e4. Rows may lie
        far apart. N is 1 to 500 and C is 1 to 100.
    labels: (N,) ints in 0..C-1, the right class of each row.
    margin: a number in 0..1e3; 1.0 when it is left out.
    Returns: one number.

    >>> scores = np.array([[2.0, 0.0, -1.0], [2.0, 0.0, -1.0]])
    >>> hinge_loss(scores, np.array([0, 1]))  # (0 + 3) / 2
    1.5
    """
    scores = np.asarray(scores)
    right = np.arange(len(scores)), np.asarray(labels)
    shortfalls = np.maximum(0.0, scores - scores[right][:, None] + margin)
    shortfalls[right] = 0.0
    return float(shortfalls.sum(axis=1).mean())


def l2_penalty(W, strength):
    """Return strength times the sum of the squared weights.

    W: (C, D) float64 of magnitude up to 1e3; C and D are 1 to 50.
    strength: a number in 0..1e3.
    Returns: one number.

    >>> l2_penalty(np.array([[1.0, -3.0]]), 0.5)
    5.0
    """
    return float(strength * np.square(W).sum())


def relu(x):
    """Return max(0, value) for every value in x.

    x: a float64 array of any shape, of magnitude up to 1e3.
    Returns: an array of the same shape; x itself stays as it was.

    >>> relu(np.array([-2.0, 0.0, 3.0]))
    array([0., 0., 3.])
    """
    return np.maximum(0.0, x)


def mlp_forward(X, layers):
    """Run a batch through a multilayer perceptron.

    X: (N, D) float64 of magnitude up to 1e4, one input per row.
    layers: a list of 1 to 6 pairs (W, b), in the order in which they apply. W is
        (out, in) and b is (out,), float64 of magnitude up to 1e3. The first layer's
        "in" is D. N and every width are 1 to 50.
    There is a ReLU between layers, and none after the last.
    Returns: (N, out), the last layer's scores.

    >>> first = np.array([[1.0], [-1.0]]), np.array([0.0, 0.0])
    >>> last = np.array([[1.0, 1.0]]), np.array([-4.0])
    >>> mlp_forward(np.array([[3.0], [-5.0]]), [first, last])
    array([[-1.],
           [ 1.]])
    """
    *hidden, last = layers
    for W, b in hidden:
        X = relu(linear_scores(X, W, b))
    return linear_scores(X, *last)


def collapse_linear(layers):
    """Return the one linear layer that equals these layers with no activation.

    layers: a list of 1 to 6 pairs (W, b), in the order in which they apply. W is
        (out, in) and b is (out,), float64 of magnitude up to 1e3. Widths are 1 to 50.
    Returns: the pair (W, b), of shapes (last out, first in) and (last out,).

    >>> first = np.array([[2.0]]), np.array([1.0])
    >>> last = np.array([[3.0]]), np.array([4.0])
    >>> collapse_linear([first, last])
    (array([[6.]]), array([7.]))
    """
    W, b = (np.array(part) for part in layers[0])
    for next_W, next_b in layers[1:]:
        W, b = np.asarray(next_W) @ W, np.asarray(next_W) @ b + next_b
    return W, b


def xor_network():
    """Return the layers of a network that computes XOR, as mlp_forward takes them.

    Returns: a list of two pairs (W, b): two hidden units, W (2, 2) and b (2,), then one
        output, W (1, 2) and b (1,). With a ReLU between them, the output must be
        positive on (0, 1) and (1, 0), and negative on (0, 0) and (1, 1). Zero is
        neither. Any finite weights that do this are right.

    >>> np.sign(mlp_forward(np.array([[0.0, 1.0], [1.0, 1.0]]), xor_network()))
    array([[ 1.],
           [-1.]])
    """
    hidden = np.array([[1.0, 1.0], [1.0, 1.0]]), np.array([-0.5, -1.5])
    output = np.array([[1.0, -3.0]]), np.array([-0.25])
    return [hidden, output]


concept_photo_numbers = 1440000  # number
concept_cifar_values = 153600000  # number
concept_chance = 10  # percent
concept_hard_images = "ADEG"  # several of ABCDEFG
concept_weight_count = 30730  # number
concept_shortcut = "C"  # one of ABCD
concept_close_pixels = "A"  # one of ABCD
concept_linear_stack = "D"  # one of ABCD
concept_confidence = "C"  # one of ABCD
