"""Finds the one piece of work in an upload."""

from collections.abc import Iterable
from hashlib import sha256

from fenshu.intake.assembly import Handout, assemble
from fenshu.intake.documents import Document, read_document
from fenshu.intake.files import File, unpacked
from fenshu.intake.program import Program
from fenshu.intake.refusal import Rejected
from fenshu.intake.statements import Splitter

MOST_CANDIDATES = 100


def read_upload(files: Iterable[File], handout: Handout) -> Program:
    documents, problems = _documents(files, handout)
    scripts = [document for document in documents if not document.is_notebook]
    candidates = [each for each in documents if each.is_notebook or _mentions_a_question(each, handout)]
    if len(candidates) > MOST_CANDIDATES:
        raise Rejected("ambiguous", names=", ".join(document.name for document in candidates[:5]))
    splitter = Splitter()
    programs = [
        (document, assemble(document, handout, [each for each in scripts if each is not document], splitter))
        for document in candidates
    ]
    if worked := [(document, program) for document, program in programs if program.answers]:
        return _the_one(worked)
    # The work may be in the file that could not be read, so a blank handout beside it is no zero.
    if problems:
        raise problems[0]
    for _, program in programs:
        if not program.binders.keys().isdisjoint(handout.questions):
            return program
    document = (candidates or documents)[0]
    name = _short_name(document)
    if document.assignment not in ("", handout.id):
        raise Rejected("other_assignment", name=name, theirs=document.assignment, ours=handout.id)
    raise Rejected("no_answers", name=name, ours=handout.id, example=handout.questions[0])


def digest(data: bytes) -> str:
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _documents(files: Iterable[File], handout: Handout) -> tuple[list[Document], list[Rejected]]:
    found = list(unpacked(files))
    documents, problems = [], []
    for file in found:
        if len(found) > 1 and digest(file.data) in handout.files:
            continue
        try:
            if document := read_document(file, alone=len(found) == 1):
                documents.append(document)
        except Rejected as problem:
            if problem.reason != "too_much_code" or not file.name.lower().endswith((".txt", ".json")):
                problems.append(problem)
    if documents:
        return documents, problems
    if problems:
        raise problems[0]
    if not any(file.data.strip() for file in found):
        raise Rejected("empty")
    raise Rejected("no_code", names=", ".join(file.name.rsplit("/", 1)[-1] for file in found[:5]))


def _mentions_a_question(script: Document, handout: Handout) -> bool:
    return any(question in cell.source for cell in script.cells for question in handout.questions)


def _the_one(worked: list[tuple[Document, Program]]) -> Program:
    """The document that holds all the work, if one does."""
    if len(worked) == 1:
        return worked[0][1]
    imported = {
        each.frame.place for _, program in worked for body in program.modules.values() for each in body
    }

    def kind(document: Document) -> tuple[bool, bool, bool]:
        """A notebook ranks above a script, and a script above a text file or a module that is imported."""
        name = _short_name(document)
        return document.is_notebook, document.is_notebook or ".py" in name, name not in imported

    worked = sorted(worked, key=lambda each: (len(each[1].answered), kind(each[0])), reverse=True)
    (document, program), *others = worked
    essence = program.essence()
    for other_document, other in others:
        theirs = other.essence()
        is_copy = theirs == essence or (other.answered < program.answered and set(theirs) <= set(essence))
        if not other.answered <= program.answered or (kind(other_document) == kind(document) and not is_copy):
            raise Rejected("ambiguous", names=f"{document.name}, {other_document.name}")
    return program


def _short_name(document: Document) -> str:
    return document.name.rsplit("/", 1)[-1]
