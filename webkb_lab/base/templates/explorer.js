// What ipywidgets cannot do from Python. It listens on the window, to come before the front end.
if (!window.webkbLabListens) {
  window.webkbLabListens = true;
  // Jupyter's server cuts the connection at a message of 10 MiB, and the widget never recovers.
  const MOST_BYTES = 10e6;
  const on = (type, selector, act) =>
    window.addEventListener(type, (event) => {
      const node = event.target.closest?.(selector);
      if (node) act(event, node);
    }, true);

  // A plain key belongs to the control in focus. Ctrl+S and Shift+Enter stay JupyterLab's.
  // Its shortcuts match `:focus`, so the attribute has no effect on an outer element.
  on("keydown", ".wk *", (event, control) => {
    const isCommand = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
    control.toggleAttribute("data-lm-suppress-shortcuts", !isCommand);
  });

  // Typing is sent in throttled steps, which Enter could overtake. So send it once, just before.
  on("input", ".wk-enter input", (event) => event.stopPropagation());
  on("keydown", ".wk-enter input", (event, box) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.repeat) return event.preventDefault();
    box.dispatchEvent(new Event("change", { bubbles: true }));
    // Only a text box tells Python of Enter.
    if (box.type === "number") box.closest(".wk-row").querySelector(".mod-primary").click();
  });

  on("click", ".wk .jupyter-button", (event) => {
    if (event.detail === 2) event.stopPropagation();
  });

  // In the Label tab a key presses its own button, whichever has the focus, unless it is typing.
  on("mousedown", ".wk-keys", (_, panel) => (panel.tabIndex = -1));
  on("keydown", ".wk-keys", (event, panel) => {
    const isTyping = event.target.matches("input") && !event.target.closest(".wk-key-box");
    const isPlain = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
    if (isTyping || !isPlain || !panel.querySelector(".wk-key-box").offsetParent) return;
    event.preventDefault();
    // A button in focus would take the space's release for a click, and may be gone after an undo.
    if (event.target.matches("button")) panel.querySelector(".wk-key-box input").focus({ preventScroll: true });
    const name = event.key === " " ? "space" : event.key.toLowerCase();
    if (!event.repeat) panel.getElementsByClassName(`wk-key-${name}`)[0]?.click();
  });

  // The upload's <input> is not in the document, so it is caught as the widget clicks it.
  on("click", ".wk .widget-upload", () => {
    HTMLInputElement.prototype.click = function () {
      this.addEventListener("change", holdBackLarge, true);
      HTMLElement.prototype.click.call(this);
    };
    setTimeout(() => delete HTMLInputElement.prototype.click);
  });

  function holdBackLarge({ target }) {
    const [file] = target.files;
    if (!(file?.size > MOST_BYTES)) return;
    const notice = new DataTransfer();
    notice.items.add(new File([String(file.size)], file.name, { type: "webkb-lab/too-large" }));
    target.files = notice.files;
  }
}
