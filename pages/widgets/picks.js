// The browser's half of picks.py. Each group of pickable elements is one stop for the Tab key.
// Within it the arrow keys move, and Enter or Space picks.
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -1e9, End: 1e9 };
const LEAST_VISIBLE = 120; // pixels of an answer
const FOCUSABLE = 'button:not([disabled]), input, textarea, a[href]';

const groupOf = (element) => element.closest("[data-picks]");
const itemsOf = (group) => [...group.querySelectorAll("[data-pick]")];

function reveal(group) {
  const current = group.querySelector('[aria-current="true"]');
  let box = group;
  while (box && getComputedStyle(box).overflowY !== "auto") box = box.parentElement;
  if (!current || !box || box.matches('[data-testid="stMain"]')) return;
  const [inner, outer] = [current.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

function showAnswer(group) {
  const answer = document.getElementsByClassName(`st-key-${group.dataset.answerIn}`)[0];
  const { top, bottom } = answer?.getBoundingClientRect() ?? {};
  if (top > innerHeight - LEAST_VISIBLE) answer.scrollIntoView({ block: "nearest" });
  else if (bottom < LEAST_VISIBLE) answer.scrollIntoView({ block: "start" });
}

// Streamlit leaves the focus outside a popover whose content arrives after it has opened.
function tabIntoPopover(event) {
  const isOpen = event.target.matches('[data-testid="stPopoverButton"][aria-expanded="true"]');
  if (event.key !== "Tab" || event.shiftKey || !isOpen) return;
  const controls = document.querySelectorAll(`[data-testid="stPopoverBody"] :is(${FOCUSABLE})`);
  const first = [...controls].find((control) => control.checkVisibility());
  if (first) {
    first.focus();
    event.preventDefault();
  }
}

export default function ({ setTriggerValue }) {
  let lastPick = null;
  const revealed = new Map();
  const prepared = new WeakSet();

  function pick(item) {
    lastPick = { key: groupOf(item).dataset.picks, value: item.dataset.pick };
    setTriggerValue("pick", lastPick);
    showAnswer(groupOf(item));
  }

  function onClick({ target }) {
    const item = target.closest("[data-picks] [data-pick]");
    lastPick = null;
    if (item && !String(getSelection())) pick(item);
  }

  function onKey(event) {
    const item = event.target.closest("[data-picks] [data-pick]");
    if (!item || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      pick(item);
    } else if (event.key in STEPS) {
      const items = itemsOf(groupOf(item));
      const place = items.indexOf(item) + STEPS[event.key];
      const next = items[Math.min(Math.max(place, 0), items.length - 1)];
      [item.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  // A pick redraws its group, so the keyboard's place in it has to be put back.
  function prepare(group) {
    const key = group.dataset.picks;
    const items = itemsOf(group);
    const picked = key === lastPick?.key && items.find((i) => i.dataset.pick === lastPick.value);
    const entry = picked || group.querySelector('[aria-current="true"]') || items[0];
    if (entry) entry.tabIndex = 0;
    if (picked && document.activeElement === document.body) picked.focus({ preventScroll: true });
    if (group.dataset.reveal && group.dataset.reveal !== revealed.get(key)) reveal(group);
    revealed.set(key, group.dataset.reveal);
  }

  function prepareNewElements() {
    for (const group of document.querySelectorAll("[data-picks]")) {
      if (!prepared.has(group)) prepare(group);
      prepared.add(group);
    }
  }

  const observer = new MutationObserver(prepareNewElements);
  observer.observe(document.body, { childList: true, subtree: true });
  prepareNewElements();
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("keydown", tabIntoPopover);
  return () => {
    observer.disconnect();
    document.removeEventListener("click", onClick);
    document.removeEventListener("keydown", onKey);
    document.removeEventListener("keydown", tabIntoPopover);
  };
}
