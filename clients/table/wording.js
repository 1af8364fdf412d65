// The server's messages, as people at the table read them.

/** @param {string} message */
export function forPeople(message) {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}`.replace(/[^.?]$/, "$&.");
}
