"""Synthetic answers to the example `tensors`. A wrong one comes with the name that its finding must have."""

IMPORTS = "import numpy as np\nimport torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n"
_HEADERS = {
    "one_hot": "def one_hot(labels, classes):",
    "normalise": "def normalise(x):",
    "train_step": "def train_step(model, optimiser, X, y):",
}
_LAYERS = "self.fc1 = nn.Linear(inputs, hidden); self.fc2 = nn.Linear(hidden, classes)"
_FORWARD = "self.fc2(F.relu(self.fc1(x)))"
_LOSS = "loss = F.cross_entropy(model(X), y)"
_CLEAR, _UPDATE = "optimiser.zero_grad()", "loss.backward(); optimiser.step()"


def source(question, body):
    """A function's body has `; ` between its lines. A module's is the pair of `__init__` and what `forward` returns."""
    if question in _HEADERS:
        return "\n    ".join([_HEADERS[question], *body.split("; ")]) + "\n"
    layers = "\n        ".join(["super(TwoLayer, self).__init__()", *body[0].split("; ")])
    return f"class TwoLayer(nn.Module):\n    def __init__(self, inputs, hidden, classes):\n        {layers}\n\n    def forward(self, x):\n        return {body[1]}\n"


RIGHT = {
    "one_hot": [
        "return F.one_hot(labels, classes).float()",
        "return F.one_hot(labels, num_classes=classes).to(torch.float32)",
        "out = torch.zeros(len(labels), classes); out[torch.arange(len(labels)), labels] = 1; return out",
        "out = torch.zeros((labels.shape[0], classes)); for i, label in enumerate(labels): out[i, label] = 1.0; return out",
        "return (labels[:, None] == torch.arange(classes)).type(torch.FloatTensor)",
        "return torch.from_numpy(np.eye(classes, dtype=np.float32)[labels.numpy()])",
        "return torch.tensor([[float(c == label) for c in range(classes)] for label in labels.tolist()])",
        "return torch.zeros(labels.size(0), classes).scatter_(1, labels.view(-1, 1), 1.)",
        "assert labels.dtype == torch.int64; print(labels); return torch.eye(classes).index_select(0, labels)",
    ],
    "normalise": [
        "return F.normalize(x)",
        "return x / torch.sqrt((x ** 2).sum(1, keepdim=True))",
        "return x / (torch.linalg.norm(x, dim=-1, keepdim=True) + 1e-8)",
        "return (x.T / x.norm(p=2, dim=1)).T",
        "return torch.stack([row / row.norm() for row in x])",
        "out = torch.empty_like(x); for i in range(len(x)): out[i] = x[i] / sum(v * v for v in x[i]) ** 0.5; return out",
        "return x * torch.einsum('nd,nd->n', x, x).rsqrt().unsqueeze(1)",
        "x = x.double(); return x / x.pow(2).sum(axis=1, keepdims=True).sqrt()",
        "return torch.diag(1 / torch.diagonal(x @ x.t()).sqrt()) @ x",
    ],
    "TwoLayer": [
        (_LAYERS, _FORWARD),
        ("self.net = nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, classes))", "self.net(x)"),
        ("self.z = nn.Linear(inputs, hidden); self.act = nn.ReLU(); self.a = nn.Linear(hidden, classes)", "self.a(self.act(self.z(x.view(x.size(0), -1))))"),
        ("self.layers = nn.ModuleList([nn.Linear(inputs, hidden), nn.Linear(hidden, classes)])", "self.layers[1](self.layers[0](x).clamp(min=0))"),
        ("self.W1 = nn.Parameter(torch.randn(inputs, hidden)); self.b1 = nn.Parameter(torch.zeros(1, hidden)); self.W2 = nn.Parameter(torch.randn(hidden, classes)); self.b2 = nn.Parameter(torch.zeros(classes))", "torch.relu(x @ self.W1 + self.b1) @ self.W2 + self.b2"),
        ("self.W1 = nn.Parameter(torch.empty(hidden, inputs)); self.b1 = nn.Parameter(torch.empty(hidden)); self.W2 = nn.Parameter(torch.empty(classes, hidden)); self.b2 = nn.Parameter(torch.empty(classes))", "F.linear(F.linear(x, self.W1, self.b1).relu(), self.W2, self.b2)"),
        ("self.fc1 = nn.LazyLinear(hidden); self.fc2 = nn.LazyLinear(classes)", _FORWARD),
        (f"{_LAYERS}; nn.init.kaiming_normal_(self.fc1.weight); self.criterion = nn.CrossEntropyLoss()", "self.fc2(torch.maximum(self.fc1(x), torch.tensor(0.)))"),
        (f"{_LAYERS}; self.net = nn.Sequential(nn.Flatten(), self.fc1, nn.ReLU(), self.fc2)", "self.net(x.float())"),
    ],
    "train_step": [
        f"{_CLEAR}; {_LOSS}; {_UPDATE}; return loss.item()",
        f"model.train(); criterion = nn.CrossEntropyLoss(); loss = criterion(model(X), y); {_CLEAR}; {_UPDATE}; return float(loss)",
        f"{_LOSS}; {_UPDATE}; {_CLEAR}; return loss.item()",
        f"model.zero_grad(); loss = F.nll_loss(F.log_softmax(model(X), dim=1), y); {_UPDATE}; return loss.detach().cpu().item()",
        f"optimiser.zero_grad(set_to_none=False); s = model(X); loss = (s.logsumexp(1) - s.gather(1, y[:, None])[:, 0]).mean(); {_UPDATE}; return loss.item()",
        f"{_CLEAR}; loss = -torch.log(model(X).softmax(1)[range(len(y)), y]).sum() / len(y); {_UPDATE}; return loss.item()",
        f"def closure():;     {_CLEAR};     {_LOSS};     loss.backward();     return loss; return optimiser.step(closure).item()",
        f"device = 'cuda' if torch.cuda.is_available() else 'cpu'; X, y = X.to(device), y.to(device); {_CLEAR}; {_LOSS}; {_UPDATE}; return loss.item()",
        f"for p in model.parameters(): p.grad = None; loss = F.cross_entropy(F.log_softmax(model(X), 1), y); {_UPDATE}; return loss.item()",
    ],
}  # fmt: skip

WRONG = {
    "one_hot": [
        ("return F.one_hot(labels, classes)", "other_dtype"),
        ("return torch.tensor(np.eye(classes)[labels.numpy()])", "other_dtype"),
        ("return np.eye(classes, dtype=np.float32)[labels.numpy()]", "other_dtype"),
        ("return labels[:, None] == torch.arange(classes)", "other_dtype"),
        ("return F.one_hot(labels).float()", "width_from_labels"),
        ("return F.one_hot(labels, classes).float().T", "transposed"),
        ("return F.one_hot(labels, classes).float().squeeze()", "squeezed"),
        ("out = torch.zeros(len(labels), classes); out[:, labels] = 1; return out", ""),
        ("out = torch.zeros(len(labels), classes); out[range(len(labels)), labels] = 1", "no_return"),
    ],
    "normalise": [
        ("return x / x.norm(dim=0, keepdim=True)", "wrong_axis"),
        ("return x / torch.sqrt((x * x).sum(0))", "wrong_axis"),
        ("return x / torch.norm(x)", "wrong_axis"),
        ("return x / torch.sqrt((x ** 2).sum(dim=1))", "lost_keepdims"),
        ("return x / torch.linalg.norm(x, dim=1)", "lost_keepdims"),
        ("return x / x.norm(dim=1, keepdim=True).detach()", "only_the_gradient"),
        ("return F.normalize(x.data)", "only_the_gradient"),
        ("a = x.numpy(); return torch.tensor(a / np.linalg.norm(a, axis=1, keepdims=True))", "only_the_gradient"),
        ("return torch.stack([row / row.norm().item() for row in x])", "only_the_gradient"),
        ("return torch.tensor(F.normalize(x), requires_grad=True)", "only_the_gradient"),
        ("with torch.no_grad(): return F.normalize(x)", "only_the_gradient"),
        ("return x / (x ** 2).sum(dim=1, keepdim=True)", ""),
        ("return F.normalize(x, p=1)", ""),
        ("x /= x.norm(dim=1, keepdim=True); return x", ""),
    ],
    "TwoLayer": [
        ((_LAYERS, f"F.softmax({_FORWARD}, dim=1)"), "needless_softmax"),
        ((_LAYERS, f"F.log_softmax({_FORWARD}, dim=-1)"), "needless_softmax"),
        ((_LAYERS, "self.fc2(self.fc1(x))"), "NoRelu"),
        ((_LAYERS, f"F.relu({_FORWARD})"), "ReluAtTheEnd"),
        ((_LAYERS, "self.fc2(torch.sigmoid(self.fc1(x)))"), ""),
        ((_LAYERS, "self.fc2(F.leaky_relu(self.fc1(x)))"), ""),
        ((_LAYERS, "self.fc2(F.dropout(F.relu(self.fc1(x)), 0.1))"), ""),
        ((_LAYERS, "self.fc2(F.relu(self.fc1(x)).detach())"), "only_the_gradient"),
        ((_LAYERS, f"{_FORWARD}.squeeze()"), "squeezed"),
        (("self.fc1 = nn.Linear(inputs, hidden, bias=False); self.fc2 = nn.Linear(hidden, classes)", _FORWARD), "other_parameters"),
        (("self.layers = [nn.Linear(inputs, hidden), nn.Linear(hidden, classes)]", "self.layers[1](F.relu(self.layers[0](x)))"), "other_parameters"),
        (("self.fc1 = nn.Linear(inputs, 128); self.fc2 = nn.Linear(128, classes)", _FORWARD), "other_parameters"),
    ],
    "train_step": [
        (f"{_LOSS}; {_UPDATE}; return loss.item()", "lost_zero_grad"),
        (f"optimiser.zero_grad; loss = -model(X).log_softmax(1)[range(len(y)), y].mean(); {_UPDATE}; return loss.item()", "lost_zero_grad"),
        (f"{_LOSS}; loss.backward(); {_CLEAR}; optimiser.step(); return loss.item()", "lost_update"),
        (f"{_CLEAR}; {_LOSS}; loss.backward(); return loss.item()", "lost_update"),
        (f"{_CLEAR}; {_LOSS}; optimiser.step(); return loss.item()", "lost_update"),
        (f"{_CLEAR}; loss = nn.CrossEntropyLoss()(F.softmax(model(X), dim=1), y); {_UPDATE}; return loss.item()", "softmax_before_loss"),
        (f"{_CLEAR}; loss = F.cross_entropy(model(X), y, reduction='sum'); {_UPDATE}; return loss.item()", "sum_or_mean"),
        (f"{_CLEAR}; {_LOSS}; {_UPDATE}; return loss", "tensor_for_number"),
        (f"{_CLEAR}; {_LOSS}; {_UPDATE}; return loss.detach()", "tensor_for_number"),
        (f"{_CLEAR}; {_LOSS}; {_UPDATE}; return F.cross_entropy(model(X), y).item()", "loss_after_the_step"),
        (f"{_CLEAR}; loss = F.cross_entropy(model(X).detach(), y); {_UPDATE}; return loss.item()", "nothing_to_follow"),
        (f"{_CLEAR}; loss = F.nll_loss(model(X), y); {_UPDATE}; return loss.item()", ""),
        (f"optimiser = torch.optim.SGD(model.parameters(), lr=0.1); {_CLEAR}; {_LOSS}; {_UPDATE}; return loss.item()", ""),
        (f"{_CLEAR}; {_LOSS}; {_UPDATE}; print(loss.item())", ""),
        (f"{_CLEAR}; {_LOSS}; {_UPDATE}; return loss.item", ""),
    ],
}  # fmt: skip
