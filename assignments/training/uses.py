"""The calls that put `NearestNeighbour` to work. A student reads the one that fails."""


def fit_and_predict(NearestNeighbour, X, y, queries, k):
    model = NearestNeighbour(k)
    model.fit(X, y)
    return model.predict(queries)


def fit_twice(NearestNeighbour, X, y, queries, k):
    model = NearestNeighbour(k)
    model.fit(X, (y + 1) % 10)
    model.fit(X, y)
    return model.predict(queries)


def fit_another(NearestNeighbour, X, y, queries, k):
    model, other = NearestNeighbour(k), NearestNeighbour(len(X))
    model.fit(X, y)
    other.fit(16 - X, (y + 1) % 10)
    return model.predict(queries)


def never_fit(NearestNeighbour, X, y, queries, k):
    return NearestNeighbour(k).predict(queries)
