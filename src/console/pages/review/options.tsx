// What daybook offers for a break: orders for a payment, versions of a record, and links that may be wrong.
import type { JSX } from 'preact';
import type { Explanation } from '../../../audit/index.js';
import type { Wire } from '../../api.js';
import type { BreakProps } from '../../parts/deciding/break-card.js';
import { choosing, confirming, rejecting } from '../../parts/deciding/forms.js';
import { IdLink } from '../../parts/ids.js';
import { KeyButton } from '../../parts/keys.js';
import { Card } from '../../parts/layout.js';
import { tracePath } from '../../route.js';
import { amountOf, time } from '../../words.js';

const digitFor = (index: number): string | undefined => (index < 9 ? String(index + 1) : undefined);

export function Suggestions({ run, each, decide }: BreakProps): JSX.Element | null {
  const { suggestions } = each;
  if (suggestions.length === 0) return null;
  const isLast = suggestions.length === 1 && each.kind === 'likely_match';
  return (
    <Card title={suggestions.length === 1 ? 'Suggested order' : 'Suggested orders, the likeliest first'}>
      <ol class="options">
        {suggestions.map((suggestion, index) => {
          const name = suggestion.orderNumber ?? suggestion.order;
          return (
            <li key={suggestion.order}>
              <div>
                <a href={tracePath(run.id, suggestion.order, 'order')}>{name}</a>
                <ul>
                  {suggestion.reasons.map((reason) => (
                    <li key={reason} class="sentence">
                      {reason}
                    </li>
                  ))}
                </ul>
              </div>
              {decide && (
                <div class="row">
                  <KeyButton
                    shortcut={index === 0 ? 'C' : digitFor(index)}
                    label={`Confirm ${name}`}
                    isPrimary={index === 0}
                    onClick={() => decide(confirming(each, suggestion))}
                  >
                    Confirm
                  </KeyButton>
                  <KeyButton
                    shortcut={index === 0 ? 'R' : undefined}
                    label={`Reject ${name}`}
                    onClick={() => decide(rejecting(each.id, suggestion, isLast))}
                  >
                    Reject
                  </KeyButton>
                </div>
              )}
            </li>
          );
        })}
      </ol>
    </Card>
  );
}

export function Versions({ run, each, decide }: BreakProps): JSX.Element | null {
  if (each.versions.length === 0) return null;
  return (
    <Card title="Versions" about="The rows disagree, and none counts until one is chosen.">
      <ol class="options">
        {each.versions.map((version, index) => (
          <li key={version.number}>
            <div>
              <strong>{amountOf(version)}</strong>
              {version.parent !== null && ` for ${version.parent}`}
              <small>
                Posted {time(version.postedAt, run.timezone)}, in {version.files.join(' and ')}
              </small>
            </div>
            {decide && (
              <KeyButton
                shortcut={digitFor(index)}
                label={`Choose version ${version.number}`}
                onClick={() => decide(choosing(each, version.number))}
              >
                Choose
              </KeyButton>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** An order that has too much or too little may have been given somebody else's payment. */
export function Links({ run, each, decide, story }: BreakProps & { story: Wire<Explanation> }): JSX.Element | null {
  const matches = story.kind === 'record' && each.source === 'order' ? story.matches : [];
  const links = matches.filter(({ order_id, method }) => order_id === each.order && method !== 'decision');
  if (!decide || links.length === 0) return null;
  return (
    <Card title="Payments that daybook linked" about="Reject one that is for another order.">
      <ol class="options">
        {links.map(({ source, payment_id, order_id, currency, amount_minor, reason }) => {
          const order = { order: order_id, orderNumber: each.orderNumber };
          return (
            <li key={payment_id}>
              <div>
                <strong>{amountOf({ amount: amount_minor, currency })}</strong>{' '}
                <IdLink run={run.id} id={payment_id} source={source} />
                <small class="sentence">{reason}</small>
              </div>
              <KeyButton
                label={`Reject ${payment_id}`}
                onClick={() => decide(rejecting(`${source}:${payment_id}`, order, false))}
              >
                Reject
              </KeyButton>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
