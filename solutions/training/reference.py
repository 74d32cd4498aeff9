import matplotlib.pyplot as plt
import numpy as np


def squared_distances(A, B):
    """The squared L2 distance from each row of A to each row of B, of shape (N, M).

    A: (N, D) and B: (M, D), float64 that holds whole numbers from 0 to 255. N, M and D are 1 to 50.

    >>> squared_distances(np.array([[0.0, 0.0], [3.0, 0.0]]), np.array([[3.0, 4.0]]))
    array([[25.],
           [16.]])
    """
    return (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)


class NearestNeighbour:
    """Labels a query by a vote of the k training rows that are nearest to it in L2 distance.

    Of equally distant rows, the earlier one is nearer. Of tied votes, the smallest label wins.

    >>> model = NearestNeighbour(1)
    >>> _ = model.fit(np.array([[0, 0], [9, 9]]), np.array([4, 7]))
    >>> model.predict(np.array([[8, 6], [1, 2]]))
    array([7, 4])
    """

    def __init__(self, k):
        """k is an int from 1 to 50."""
        self.k, self.X = k, None

    def fit(self, X, y):
        """Keeps the training data, in place of any earlier data. It may return anything.

        X: (N, D), int64 from 0 to 16. y: (N,), int64 from 0 to 9. N is k to 50, and D is 1 to 64.
        """
        self.X, self.y = X, y

    def predict(self, queries):
        """The (M,) labels. Raises RuntimeError if this object has not been fitted.

        queries: (M, D), int64 from 0 to 16. M is 1 to 10.
        """
        if self.X is None:
            raise RuntimeError("Call fit before predict.")
        nearest = np.argsort(squared_distances(queries, self.X), kind="stable")[:, : self.k]
        return np.array([np.bincount(votes).argmax() for votes in self.y[nearest]])


mean_images = np.array([train_x[train_y == digit].mean(axis=0) for digit in range(10)])


def numerical_gradient(f, x):
    """The gradient of f at x, in the shape of x, by central differences with the step 1e-5.

    f: a smooth function from an array of that shape to a number.
    x: float64 with 1 or 2 dimensions and up to 12 values, of magnitude up to 3. You may change it.

    >>> numerical_gradient(lambda v: v[0] ** 2 + 5 * v[1], np.array([3.0, 1.0]))
    array([6., 5.])
    """
    h = 1e-5
    nudges = h * np.eye(x.size).reshape(x.size, *x.shape)
    return np.reshape([f(x + nudge) - f(x - nudge) for nudge in nudges], x.shape) / (2 * h)


def one_hot(labels, classes):
    """An (N, classes) array of 0 and 1, whose row i has its only 1 in column labels[i].

    labels: (N,), int64 of magnitude up to 1000. classes: an int. N and classes are 1 to 50.
    Raises ValueError if a label is outside 0 to classes - 1.

    >>> one_hot(np.array([2, 0]), 4)
    array([[0., 0., 1., 0.],
           [1., 0., 0., 0.]])
    """
    if labels.min() < 0 or labels.max() >= classes:
        raise ValueError("A label is outside the classes.")
    return np.eye(classes)[labels]


def softmax_loss(W, X, labels, strength):
    """The pair (loss, dW): the loss as one number, and its gradient in the shape of W.

    W: (C, D) and X: (N, D), float64 of magnitude up to 1000, so scores may be in the millions.
    labels: (N,), int64 from 0 to C - 1. strength: a float from 0 to 1000. C, D and N are 1 to 50.

    >>> loss, dW = softmax_loss(np.zeros((2, 2)), np.array([[1.0, 4.0]]), np.array([0]), 0.1)
    >>> print(round(loss, 3), dW.tolist())
    0.693 [[-0.5, -2.0], [0.5, 2.0]]
    """
    scores = X @ W.T
    scores -= scores.max(axis=1, keepdims=True)
    log_p = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
    wanted = one_hot(labels, len(W))
    loss = -np.sum(wanted * log_p) / len(X) + strength * np.sum(W**2)
    return loss, (np.exp(log_p) - wanted).T @ X / len(X) + 2 * strength * W


def sgd_step(W, dW, rate):
    """Subtracts rate * dW from W, in place. It may return anything.

    W and dW: (C, D), float64 of magnitude up to 1000. rate: a float from 0 to 1000. C and D are 1 to 50.

    >>> W = np.array([[1.0, 1.0]])
    >>> _ = sgd_step(W, np.array([[2.0, -4.0]]), 0.5)
    >>> W
    array([[0., 3.]])
    """
    W -= rate * dW


def sample_batch(n, size, rng):
    """`size` different indices from 0 to n - 1, in any order. Every such set is equally likely.

    n: an int from 1 to 50. size: an int from 1 to n. rng: the NumPy generator to draw from.

    For example, sample_batch(5, 2, rng) may give array([3, 0]), but never array([3, 3]).

    >>> np.sort(sample_batch(3, 3, np.random.default_rng(0)))
    array([0, 1, 2])
    """
    return rng.permutation(n)[:size]


def plot_losses(train, validation):
    """Draws both losses as lines against the epochs 1 to n, with both axes labelled and a legend.

    train and validation: (n,), float64 from 0 to 10. n is 1 to 50.

    For example, plot_losses(np.array([0.9, 0.4]), np.array([1.0, 0.7])) draws one line from (1, 0.9) to
    (2, 0.4), and another from (1, 1.0) to (2, 0.7).
    """
    epochs = np.arange(1, len(train) + 1)
    plt.plot(epochs, train, label="training")
    plt.plot(epochs, validation, label="validation")
    plt.xlabel("epoch")
    plt.ylabel("loss")
    plt.legend()


class LinearClassifier:
    def __init__(self, X, y):
        rng = np.random.default_rng(0)
        self.W = np.zeros((10, 64))
        for _ in range(2000):
            batch = sample_batch(len(X), 50, rng)
            _, dW = softmax_loss(self.W, X[batch] / 16, y[batch], 1e-4)
            sgd_step(self.W, dW, 0.5)

    def predict(self, X):
        return np.argmax(X / 16 @ self.W.T, axis=1)


digits_model = LinearClassifier(train_x, train_y)


def class_accuracy(results):
    """A DataFrame with a row for each true label that occurs, indexed by that label.

    Its column `count` is the number of rows with that label, and `accuracy` the share predicted rightly.
    results: a DataFrame of 1 to 50 rows with any index. Its columns `label` and `predicted` hold 0 to 9.

    >>> class_accuracy(pd.DataFrame({"label": [3, 8, 3], "predicted": [3, 8, 5]})).to_dict("index")
    {3: {'count': 2, 'accuracy': 0.5}, 8: {'count': 1, 'accuracy': 1.0}}
    """
    is_right = results["label"] == results["predicted"]
    return is_right.groupby(results["label"]).agg(count="size", accuracy="mean")


def spectrum(x):
    """The discrete Fourier transform of x: (N,) complex numbers.

    x: (N,), float64 of magnitude up to 10. N is 1 to 32.

    >>> spectrum(np.array([0.0, 1.0, 0.0, 0.0])).round(6) + 0
    array([ 1.+0.j,  0.-1.j, -1.+0.j,  0.+1.j])
    """
    n = np.arange(len(x))
    return np.exp(-2j * np.pi * np.outer(n, n) / len(x)) @ x
