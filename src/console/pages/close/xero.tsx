import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { XeroNeeds, XeroSettings } from '../../../server/readers/closes.js';
import { download, useApi } from '../../api.js';
import { Field } from '../../parts/controls.js';
import { FormDialog, type Typed } from '../../parts/form-dialog.js';
import { Loaded } from '../../parts/states.js';
import { withQuery } from '../../route.js';

interface XeroProps {
  job: string;
  /** The close, in the API. */
  path: string;
}

function XeroForm({ job, path, onClose }: XeroProps & { onClose(): void }): JSX.Element {
  const needs = useApi<XeroNeeds>(`${path}/xero`);
  const storedAs = `xero ${job}`;
  const last: XeroSettings = JSON.parse(localStorage.getItem(storedAs) ?? '{}');

  async function submit({ xeroTaxRate, ...codes }: Typed): Promise<void> {
    const given = { file: 'xero.zip', accountCodes: JSON.stringify(codes), xeroTaxRate };
    await download(withQuery(`${path}/download`, given));
    localStorage.setItem(storedAs, JSON.stringify({ accountCodes: { ...last.accountCodes, ...codes }, xeroTaxRate }));
  }
  return (
    <FormDialog
      title="The journal for Xero"
      about="Xero finds an account by its code. This browser remembers what you give here for the next month."
      button="Download"
      submit={submit}
      onClose={onClose}
    >
      <Loaded answer={needs}>
        {({ accounts, xeroTaxRate }) => (
          <>
            <div class="account-codes">
              {accounts
                .filter(({ code }) => code === undefined)
                .toSorted((one, other) => one.name.localeCompare(other.name))
                .map(({ key, name }) => (
                  <Field key={key} label={name}>
                    <input name={key} defaultValue={last.accountCodes?.[key]} maxLength={10} required />
                  </Field>
                ))}
            </div>
            <Field label="The rate in Xero that adds no tax" hint='Such as "No VAT". Without it, "Tax Exempt" is used.'>
              <input name="xeroTaxRate" defaultValue={xeroTaxRate ?? last.xeroTaxRate} />
            </Field>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

/** Asks for the codes that the job does not give, and then downloads the files. */
export function XeroButton(props: XeroProps): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setIsOpen(true)}>
        Xero
      </button>
      {isOpen && <XeroForm {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}
