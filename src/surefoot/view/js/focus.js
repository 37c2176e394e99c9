// What input sent to the focus would meet, for models that point at a screenshot and then type.

function describeFocus() {
  const focus = focusedElement();
  const editable = !!focus && isEditable(focus);
  const input = focus instanceof HTMLInputElement ? focus : null;
  return {
    editable,
    dropdown: focus instanceof HTMLSelectElement,
    multiline: editable && !input,
    room: input?.maxLength ?? -1,
    picker: input && SET_DIRECTLY.test(input.type) && !input.readOnly ? numberOf(input) : null,
  };
}

/** A native list that is open takes all keys, and would commit its own choice over ours. */
function closeDropdown() {
  const focus = focusedElement();
  if (focus instanceof HTMLSelectElement && matchesSafely(focus, ":open")) focus.blur();
}

/** The selected text, and whether it lies in a field that a secret was typed into. */
function describeSelection() {
  const text = selectedText();
  return { text, secret: !!text && isInSecret() };
}
