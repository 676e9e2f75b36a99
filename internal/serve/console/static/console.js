// Keys, copying, file drops and the queue's check for news. Every form also works without this.
'use strict';

const help = document.getElementById('help');
const keysOn = document.getElementById('keys-on');

// A key belongs to the page's notice, then to the focused item, then to the page. It never acts on another item.
function controlFor(key) {
  const all = [...document.querySelectorAll('[data-key]')].filter((control) => control.dataset.key === key);
  const item = document.activeElement.closest('[data-item]');
  return all.find((control) => 'first' in control.dataset)
    ?? all.find((control) => item && control.closest('[data-item]') === item)
    ?? all.find((control) => !control.closest('[data-item]'));
}

function step(by) {
  const items = [...document.querySelectorAll('[data-item]')].filter((item) => !item.closest('details:not([open])'));
  const at = items.indexOf(document.activeElement.closest('[data-item]'));
  items[Math.max(0, Math.min(items.length - 1, at + by))]?.focus();
}

let prefix = '';
document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    target.closest('form:not(.ruling)')?.querySelector('button:not([type])')?.click();
    return;
  }
  if (target.matches('textarea, select, input:not([type=checkbox])')) {
    if (key === 'Escape') target.blur();
    return;
  }
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!keysOn?.checked || help.open || modified || event.defaultPrevented || key === 'Enter' && !target.matches('[data-item]')) return;
  const keys = prefix + key;
  prefix = keys === 'g' ? 'g ' : '';
  if (keys === 'j' || keys === 'k') {
    step(keys === 'j' ? 1 : -1);
  } else if (!event.repeat && controlFor(keys)) {
    event.preventDefault();
    controlFor(keys).click();
  }
});

if (keysOn) {
  keysOn.checked = localStorage.keys !== 'off';
  keysOn.addEventListener('change', () => { localStorage.keys = keysOn.checked ? 'on' : 'off'; });
}

document.addEventListener('click', async ({ target }) => {
  if (target.closest('[data-help]')) help.showModal();
  if (!target.matches('[data-copy]')) return;
  const source = target.closest('details, section').querySelector('[data-copied]');
  try {
    await navigator.clipboard.writeText(source.textContent);
    target.textContent = 'Copied';
  } catch {
    // Browsers keep the clipboard from plain HTTP pages.
    getSelection().selectAllChildren(source);
    target.textContent = 'Selected';
  }
});

const drop = document.querySelector('[data-drop]');
if (drop) {
  const input = drop.querySelector('input');
  // A file that misses the box would otherwise be opened by the browser.
  for (const name of ['dragover', 'dragleave', 'drop']) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes('Files')) return;
      event.preventDefault();
      drop.classList.toggle('over', name === 'dragover');
      if (name !== 'drop') return;
      input.files = event.dataTransfer.files;
      input.form.querySelector('button').focus();
    });
  }
  input.form.addEventListener('submit', () => { input.form.querySelector('button').textContent = input.form.dataset.busy; });
}

// The queue never moves under a hand that is about to rule: it reloads only when empty.
const stale = document.querySelector('[data-revision]');
async function lookForNews() {
  if (document.hidden || !stale.hidden) return;
  const response = await fetch('/revision').catch(() => null);
  if (!response?.ok || await response.text() === stale.dataset.revision) return;
  if (document.querySelector('[data-item]')) stale.hidden = false;
  else location.reload();
}
if (stale) {
  setInterval(lookForNews, 5000);
  document.addEventListener('visibilitychange', lookForNews);
}
