// Small helpers for the document. Text from the daemon only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} selector */
export const findAll = (selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} name A name from the control table. */
export const spoken = (name) => name.replaceAll("_", " ");

/**
 * Leaves the same text alone, so that a screen reader doesn't say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} button
 * @param {boolean} on
 */
export const setPressed = (button, on) => button.setAttribute("aria-pressed", String(on));

/**
 * For what is played in time: acts as the finger or the key goes down, not as it comes up.
 * @param {HTMLElement} button
 * @param {() => void} action
 */
export function onStrike(button, action) {
  const strike = () => {
    action();
    button.animate({ background: ["#fff", "#222"] }, 160);
  };
  button.addEventListener("pointerdown", strike);
  button.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    if (!event.repeat) strike();
  });
  // A shortcut or a screen reader clicks with no pointer.
  button.addEventListener("click", (event) => event.detail === 0 && strike());
}

let noticeTimer = 0;

/**
 * @param {string} text
 * @param {boolean} wrong
 */
export function notify(text, wrong = false) {
  const notice = find("#notice");
  notice.textContent = text;
  notice.classList.toggle("wrong", wrong);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), wrong ? 5000 : 2500);
}
