// Keep the student's code in localStorage: one key for each editor, holding its plain text.
// Readers' browsers hold these keys for good, so neither the prefix nor a name may ever change.

const PREFIX = "svm-book:lab:";

/**
 * The saved code, or null if there is none or the browser forbids storage.
 * @param {string} name
 */
export function load(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * Save the code, or forget it if it is null. Returns whether the browser allowed that.
 * @param {string} name
 * @param {string | null} code
 */
export function save(name, code) {
  try {
    if (code === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, code);
    return true;
  } catch {
    return false;
  }
}
