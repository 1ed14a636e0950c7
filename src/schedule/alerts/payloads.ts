// Each chat service takes a message in a form of its own. In every form, an id or a file's name stays plain text.

export interface Message {
  text: string;
  /** For programs. */
  facts: object;
}

export interface Payload {
  url: URL;
  body: object;
}

const ZERO_WIDTH_SPACE = '\u200b';
const DISCORD_HOST = /(^|\.)discord(app)?\.com$/;
const DISCORD_MAX_CHARACTERS = 2000;
const DISCORD_SUPPRESS_EMBEDS = 4;
/** Where the Workflows app of Teams has its webhooks. */
const TEAMS_HOST = /\.(logic\.azure\.(com|us)|api\.powerplatform\.com)$/;

/** The form follows from the address. Any that is not Discord's or Teams' gets Slack's. */
export function payloadFor(url: URL, message: Message): Payload {
  // Such a character would show the rest of its line backwards.
  const text = message.text.replace(/\p{Bidi_Control}/gu, '\uFFFD');
  if (DISCORD_HOST.test(url.hostname)) return forDiscord(url, text);
  const card = TEAMS_HOST.test(url.hostname) ? teamsCard(text) : {};
  return { url, body: { ...slackMessage(text), ...card, daybook: message.facts } };
}

function slackMessage(text: string): object {
  // Slack reads these three even with its markup turned off.
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  // Mattermost takes the same messages, and makes a mention of any @name and a link of any [title](address).
  const plain = escaped.replace(/\B@|\](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
  return { text: plain, mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false };
}

/** A workflow posts only Adaptive Cards. Unlike a TextBlock, a TextRun is not read as Markdown. */
function teamsCard(text: string): object {
  const body = text.split('\n').map((line) => ({
    type: 'RichTextBlock',
    spacing: 'None',
    inlines: [{ type: 'TextRun', text: line }],
  }));
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

function forDiscord(given: URL, text: string): Payload {
  const url = new URL(given);
  // The address for Slack's form cannot turn markup off.
  url.pathname = url.pathname.replace(/\/slack\/?$/, '');
  // Otherwise Discord reports success before it has saved the message.
  url.searchParams.set('wait', 'true');
  // Only a block of code is free of markup, and a backtick could end it.
  const fenced = (code: string): string => `\`\`\`\n${code}\n\`\`\``;
  const code = text.replaceAll('`', "'").slice(0, DISCORD_MAX_CHARACTERS - fenced('').length);
  const content = fenced(code.toWellFormed());
  return { url, body: { content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS } };
}
