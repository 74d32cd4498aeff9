// Adds, changes and removes comments on the lines of a student's code.
"use strict";

// An answer has one editor at a time, since a save replaces all of its code.
class LineEditor {
  static open = new Map();

  constructor(work, anchor) {
    this.work = work;
    this.id = anchor.dataset.id;
    this.position = Number(anchor.dataset.position);
    this.seen = this.id ? anchor.querySelector(".text").textContent : "";
    this.shown = this.id ? anchor : null;
    this.box = document.querySelector("#line-editor").content.firstElementChild.cloneNode(true);
    this.text = this.box.querySelector("textarea");
    this.text.value = this.typedFrom = this.seen;
    const button = (name) => this.box.querySelector(`[name=${name}]`);
    button("keep").addEventListener("click", () => this.send(this.text.value));
    button("remove").addEventListener("click", () => this.send(""));
    button("remove").hidden = !this.id;
    button("cancel").addEventListener("click", () => this.close());
    this.text.addEventListener("keydown", (event) => {
      // With an input method, Enter picks a character.
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
        event.preventDefault();
        this.send(this.text.value);
      }
    });
    anchor.after(this.box);
    if (this.shown) this.shown.hidden = true;
    LineEditor.open.set(work, this);
    this.text.focus();
  }

  get isUnsaved() {
    return this.text.value !== this.typedFrom;
  }

  close() {
    this.box.remove();
    if (this.shown) this.shown.hidden = false;
    LineEditor.open.delete(this.work);
  }

  async send(text) {
    if (this.isSending) return;
    this.isSending = true;
    const { id, position, seen } = this;
    const { action, code } = this.work.dataset;
    const reply = await post(action, id ? { id, seen, text } : { code, position, text });
    this.isSending = false;
    if (reply.problem) {
      // The marker has now read what stands there, so a second save replaces it.
      this.seen = reply.version ?? this.seen;
      this.box.querySelector("output").textContent = reply.problem;
      return;
    }
    this.close();
    this.work.outerHTML = reply.html;
    document.querySelector("#behind").hidden = false;
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest(".work :is([name=add], [name=edit])");
  if (!button) return;
  const work = button.closest(".work");
  const editor = LineEditor.open.get(work);
  if (editor?.isUnsaved) return editor.text.focus();
  editor?.close();
  new LineEditor(work, button.parentElement);
});
addEventListener("beforeunload", (event) => {
  if ([...LineEditor.open.values()].some((editor) => editor.isUnsaved)) event.preventDefault();
});
