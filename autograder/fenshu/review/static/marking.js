// Saves each change of a mark at once, and lets the keyboard mark one answer after another.
"use strict";

const TYPED = "textarea, [name=score], [name=marker]";

async function post(address, content) {
  try {
    const headers = { "Content-Type": "application/json" };
    return await (await fetch(address, { method: "POST", headers, body: JSON.stringify(content) })).json();
  } catch {
    return { problem: "Not saved: fenshu review does not answer. Is it still running?" };
  }
}

class MarkForm {
  constructor(form) {
    this.form = form;
    this.score = form.elements.score;
    this.comment = form.elements.comment;
    this.criteria = [...form.querySelectorAll("[name=criterion]")];
    this.saved = this.content();
    this.isLeaving = false;
    // Saves go one after another, since each names the version that the last one left.
    this.saving = Promise.resolve(true);
    form.elements.insist.addEventListener("click", () => {
      form.dataset.version = this.theirVersion;
      this.saving = this.saving.then(() => this.send());
    });
    for (const box of this.criteria) box.addEventListener("change", () => this.addUp());
    for (const field of [this.score, this.comment]) field.addEventListener("change", () => this.save());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.comment.addEventListener("keydown", (event) => {
      // With an input method, Enter picks a character.
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
        event.preventDefault();
        this.submit();
      }
    });
  }

  get rubricScore() {
    const sum = this.criteria.reduce((total, box) => total + box.checked * Number(box.dataset.points), 0);
    return Math.min(Math.round(sum * 100) / 100, Number(this.score.dataset.points));
  }

  get isUnsaved() {
    return JSON.stringify(this.content()) !== JSON.stringify(this.saved);
  }

  content() {
    const ticked = this.criteria.flatMap((box, at) => (box.checked ? [at] : []));
    // A score that was typed with nothing ticked does not say that every criterion was missed.
    const criteria = ticked.length || this.score.value === "0" ? ticked : null;
    return { score: this.score.value, comment: this.comment.value, criteria };
  }

  addUp() {
    this.score.value = this.rubricScore;
    this.save();
  }

  setAll(isMet) {
    for (const box of this.criteria) box.checked = isMet;
    this.score.value = isMet ? Number(this.score.dataset.points) : 0;
    this.save();
  }

  save(confirms = false) {
    const isNeeded = () => this.isUnsaved || (confirms && this.form.querySelector(".outdated"));
    this.saving = this.saving.then(() => (isNeeded() ? this.send() : true));
    return this.saving;
  }

  async send() {
    const content = this.content();
    const { version, answer } = this.form.dataset;
    const reply = await post(this.form.action, { ...content, version, answer });
    this.form.elements.insist.hidden = !(reply.problem && reply.version);
    this.theirVersion = reply.version;
    if (reply.problem) return this.tell(reply.problem, false);
    this.form.dataset.version = reply.version;
    this.saved = content;
    this.form.querySelector(".marker").textContent = reply.marker && `Marked by ${reply.marker}`;
    this.form.querySelector(".outdated")?.remove();
    document.querySelector("#total")?.replaceChildren(reply.total || "–");
    this.form.closest("article")?.querySelector(".score")?.replaceChildren(reply.score || "–");
    document.querySelector("#behind").hidden = false;
    this.tell(reply.behind || "Saved", !reply.behind);
    return true;
  }

  async submit() {
    const { next } = this.form.dataset;
    if (next && this.score.value.trim()) await this.leave(next, true);
    else if ((await this.save(true)) && next) this.tell("Give a score first: 0 gives none, and → skips this answer.", false);
  }

  async leave(address, confirms = false) {
    this.isLeaving = true;
    if (await this.save(confirms)) location.assign(address);
    else this.isLeaving = false;
  }

  tell(text, isGood) {
    Object.assign(this.form.querySelector("output"), { textContent: text, className: isGood ? "passed" : "failed" });
    return isGood;
  }
}

// The chosen comment goes below what is there. Moving on through the list replaces only that choice.
function offerComments(list, mark) {
  let typed, composed;
  list.addEventListener("change", () => {
    if (mark.comment.value !== composed) typed = mark.comment.value.trim();
    composed = typed.includes(list.value) ? typed : `${typed}\n${list.value}`.trim();
    mark.comment.value = composed;
    mark.save();
  });
  list.addEventListener("blur", () => {
    composed = undefined;
    list.value = "";
  });
}

function markByKeyboard(mark) {
  const earlier = document.querySelector("#comments");
  const actions = {
    f: () => mark.setAll(true),
    0: () => mark.setAll(false),
    s: () => mark.score.select(),
    c: () => mark.comment.focus(),
    r: () => earlier?.focus(),
    enter: () => mark.submit(),
    arrowleft: () => mark.leave(document.querySelector("#previous").href),
    arrowright: () => mark.leave(document.querySelector("#following").href),
  };
  mark.criteria.slice(0, 9).forEach((box, at) => (actions[at + 1] = () => box.click()));
  if (earlier) offerComments(earlier, mark);
  // Until the next answer shows, a key or a click would change the mark of the one that was just left.
  for (const type of ["keydown", "beforeinput", "click"]) {
    const ignore = (event) => {
      if (!mark.isLeaving || event.ctrlKey || event.metaKey || (type === "click" && event.target.closest("a"))) return;
      event.preventDefault();
      event.stopPropagation();
    };
    document.addEventListener(type, ignore, { capture: true });
  }
  addEventListener("pageshow", (event) => event.persisted && (mark.isLeaving = false));
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (key === "escape") document.activeElement.blur();
    const isTheirs = event.target.matches(
      key === "enter" ? `${TYPED}, a, button, summary` : `${TYPED}, select`,
    );
    if (actions[key] && !isTheirs && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) {
      event.preventDefault();
      actions[key]();
    }
  });
}

const marks = [...document.querySelectorAll("form.mark")].map((form) => new MarkForm(form));
if (marks[0]?.form.dataset.next) markByKeyboard(marks[0]);
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a");
  if (link && marks.some((mark) => mark.isUnsaved)) {
    event.preventDefault();
    await Promise.all(marks.map((mark) => mark.save()));
    location.assign(link.href);
  }
});
addEventListener("beforeunload", (event) => marks.some((mark) => mark.isUnsaved) && event.preventDefault());
