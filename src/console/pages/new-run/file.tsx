import type { JSX } from 'preact';
import type { Fault } from '../../../core/errors.js';
import type { Inspection } from '../../../library/inspect.js';
import type { UploadedRun } from '../../../server/api/uploading.js';
import type { Upload } from '../../../server/uploads.js';
import { useApi } from '../../api.js';
import { withLabels } from '../../labels.js';
import { ActionButton, Select } from '../../parts/controls.js';
import { Grid } from '../../parts/grid.js';
import { Card } from '../../parts/layout.js';
import { recordColumns } from '../../parts/records.js';
import { Loaded, Notices, Problem } from '../../parts/states.js';
import { withQuery } from '../../route.js';
import { plural, size } from '../../words.js';
import { ColumnChoices, isFeed, mappingOf, type Sources } from './columns.js';

const ROLES = {
  input: 'Whatever its header shows',
  orders: 'Orders',
  captures: 'Captures',
  refunds: 'Refunds',
  bank: 'Bank statement',
};

export type ChosenFile = Upload & { role: keyof typeof ROLES };
export type Reading = NonNullable<UploadedRun['reading']>;

function noticesOf({ layout, problem, notices, unreadable }: Inspection, role: ChosenFile['role']): string[] {
  const isUnknown = role === 'input' && layout === null && problem === null;
  return [
    ...(isUnknown ? ['The header does not show what this file is. To reconcile it, choose what to read it as.'] : []),
    ...unreadable.map(
      ({ column, cells, example, line, expected }) =>
        `${plural(cells, 'cell')} of ${column} cannot be read, such as "${example}" on line ${line}; expected ${expected}.`,
    ),
    ...notices,
  ];
}

const lacksMapping = (fault: Fault | undefined): boolean =>
  fault?.phrases?.remedy?.some((part) => typeof part !== 'string' && part.key === 'mapping') ?? false;

/** The card's title names the file already, and the form takes the place of a written mapping. */
function refusalOf({ at, ...fault }: Fault, { role }: ChosenFile): { message: string; fault: Fault } {
  const { problem, remedy } = withLabels(fault);
  const message = at?.line === undefined ? problem : `Line ${at.line}: ${problem}`;
  const toMap = isFeed(role) ? 'Choose its columns below.' : 'Choose above what to read it as, and then its columns.';
  return { message, fault: { code: fault.code, problem: message, remedy: lacksMapping(fault) ? toMap : remedy } };
}

interface PreviewProps {
  file: ChosenFile;
  reading: Reading;
  timezone: string;
  sources: Sources;
  onSources(sources: Sources): void;
  onChange(file: ChosenFile): void;
  onRemove(): Promise<void>;
}

export function FilePreview(props: PreviewProps): JSX.Element {
  const { file, reading, timezone, sources, onSources, onChange, onRemove } = props;
  const feed = isFeed(file.role) && file.role;
  const mapping = mappingOf(sources);
  const query = {
    as: file.role !== 'input' && file.role,
    mapping: mapping && JSON.stringify(mapping),
    timezone,
    ...reading,
  };
  const answer = useApi<Inspection>(withQuery(`/uploads/${file.id}`, query));
  const { layout, how, records } = answer.data ?? {};
  const facts = [layout && `Read as ${layout}`, records !== undefined && plural(records, 'row'), how, size(file.bytes)];
  const actions = (
    <>
      <Select
        label={`Read ${file.name} as`}
        value={file.role}
        options={ROLES}
        onChange={(role) => onChange({ ...file, role: role as ChosenFile['role'] })}
      />
      <ActionButton work={onRemove}>Remove</ActionButton>
    </>
  );
  return (
    <Card title={file.name} about={facts.filter(Boolean).join(' · ')} actions={actions}>
      <Loaded answer={answer}>
        {(found) => (
          <>
            {found.fault && <Problem error={refusalOf(found.fault, file)} />}
            {feed && (mapping || lacksMapping(found.fault)) && (
              <ColumnChoices feed={feed} columns={found.columns} sources={sources} onChange={onSources} />
            )}
            <Notices notices={noticesOf(found, file.role)} />
            <Grid
              label={file.name}
              rows={found.rows}
              columns={recordColumns(
                found.header.map((name) => ({ name })),
                { isVerbatim: true },
              )}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
