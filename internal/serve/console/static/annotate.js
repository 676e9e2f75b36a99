// The span editor. Offsets come from the server's pieces, so nothing here counts characters.
'use strict';

const editor = document.getElementById('editor');
const tag = document.getElementById('tag');
const chosenNote = document.getElementById('chosen');
let active = null;
let unsaved = false;

class Passage {
  constructor(section) {
    this.text = section.querySelector('.pieces');
    this.field = section.querySelector('[name=spans]');
    this.list = section.querySelector('ul');
    this.pieces = [...this.text.children].map((node) => ({ node, start: +node.dataset.start, end: +node.dataset.end }));
    this.spans = JSON.parse(this.field.value);
    this.text.addEventListener('click', (event) => this.click(event));
    this.text.addEventListener('keydown', (event) => this.press(event));
    this.store(this.spans);
  }

  within(range) { return this.pieces.filter((piece) => piece.start < range.end && range.start < piece.end); }

  words(range) { return this.within(range).map((piece, i, all) => (i && all[i - 1].end < piece.start ? ' ' : '') + piece.node.textContent).join(''); }

  choose(anchor, head) {
    active?.within(active.range).forEach((piece) => piece.node.classList.remove('chosen'));
    [active, this.anchor, this.head] = [this, anchor, head];
    this.range = { start: this.pieces[Math.min(anchor, head)].start, end: this.pieces[Math.max(anchor, head)].end };
    this.within(this.range).forEach((piece) => piece.node.classList.add('chosen'));
    chosenNote.textContent = `Chosen: ${this.words(this.range)}`;
  }

  // A first click starts a choice and a second ends it, which also works on a phone.
  click({ target }) {
    const at = this.pieces.findIndex((piece) => piece.node === target);
    if (at < 0) return;
    this.started = !(active === this && this.started);
    this.choose(this.started ? at : this.anchor, at);
  }

  press(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && this.pieces.length) {
      const head = active === this ? Math.max(0, Math.min(this.pieces.length - 1, this.head + by)) : 0;
      this.choose(event.shiftKey && active === this ? this.anchor : head, head);
    } else if (active === this && event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      tag.focus();
    } else if (active === this && (event.key === 'Delete' || event.key === 'Backspace')) {
      this.replace(this.range);
    } else {
      return;
    }
    event.preventDefault();
  }

  // replace removes the spans that overlap a range, and gives the range a label if there is one.
  replace(range, label) {
    const kept = this.spans.filter((span) => span.end <= range.start || range.end <= span.start);
    this.store(label ? [...kept, { ...range, label }] : kept);
    [unsaved, this.started] = [true, false];
    chosenNote.textContent = `${label ? `Marked as ${label}` : 'Unmarked'}: ${this.words(range)}`;
    this.within(range).forEach((piece) => piece.node.classList.remove('chosen'));
    this.text.focus();
  }

  store(spans) {
    this.spans = spans.sort((a, b) => a.start - b.start);
    this.field.value = JSON.stringify(this.spans);
    this.pieces.forEach((piece) => piece.node.classList.remove('marked'));
    this.list.replaceChildren(...this.spans.map((span) => {
      this.within(span).forEach((piece) => piece.node.classList.add('marked'));
      const [row, words, remove] = ['li', 'bdi', 'button'].map((name) => document.createElement(name));
      words.textContent = `${span.label.replaceAll('_', ' ')}: ${this.words(span)}`;
      Object.assign(remove, { type: 'button', className: 'plain', textContent: 'Remove', ariaLabel: `Remove ${words.textContent}` });
      remove.addEventListener('click', () => this.replace(span));
      row.append(words, remove);
      return row;
    }));
  }
}

document.querySelectorAll('[data-passage]').forEach((section) => new Passage(section));

const mark = () => active?.replace(active.range, tag.value);
document.getElementById('mark').addEventListener('click', mark);
tag.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter') return;
  event.preventDefault();
  mark();
});

editor.addEventListener('change', ({ target }) => { unsaved ||= target !== tag; });
editor.addEventListener('submit', () => { unsaved = false; });
addEventListener('beforeunload', (event) => { if (unsaved) event.preventDefault(); });
