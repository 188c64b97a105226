// Asking the server. Its address is the page's own, which holds the token.

const GONE =
  "The studio does not answer. If it was ended, start it again. Your changes are in this address, after the #.";

export async function ask(question, request = {}) {
  const failed = (message) => ({ error: { message, fields: [] }, warnings: [] });
  try {
    const reply = await fetch(question, { method: "POST", body: JSON.stringify(request) });
    if (reply.status === 500) return failed("That went wrong within glyphmill. The terminal shows where.");
    return reply.ok ? await reply.json() : failed(await reply.text());
  } catch {
    return failed(GONE);
  }
}
