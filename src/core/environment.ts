/** The environment variables that daybook reads, for the reference. */
export const ENVIRONMENT_VARIABLES: Record<string, string> = {
  DAYBOOK_HOME: 'Keep the runs in this folder, unless `--home` names another.',
  DAYBOOK_CONFIG: 'Read the jobs from this file, unless `--config` names another.',
  DAYBOOK_ENGINE: 'Run the steps on `temporal` or `direct`, unless `--engine` says otherwise.',
  DAYBOOK_USER: 'Record this name as the person who decides, unless `--by` gives another.',
  DAYBOOK_MEMORY_LIMIT:
    'Let DuckDB use this much memory, such as `2GB`, and spill the rest into the home. The default is 500 MB for each core, from 1.5 GB to 4 GB. DuckDB uses one thread for each 500 MB, and the process needs a few hundred megabytes more.',
  DAYBOOK_SHOW_CELLS:
    "Set it to `1` to have a job's errors and notes quote the cells of your files even when the output is no terminal.",
  DAYBOOK_PASSPHRASE: 'Encrypt and open bundles with this passphrase, and do not ask for one.',
  DAYBOOK_WEBHOOK_URL: "Send alerts to this address, unless a job's `webhookEnv` names another variable.",
  DAYBOOK_WEBHOOK_SECRET: 'Sign each alert with this secret.',
  DAYBOOK_TOKEN: "Have the console ask for this token in place of the home's own. It allows everything.",
  DAYBOOK_READ_TOKEN: 'Have the console accept this token too. It allows looking and downloading, and no change.',
  DAYBOOK_ALLOWED_HOSTS: 'Have the console answer to these host names too. It then needs `DAYBOOK_TOKEN`.',
  DAYBOOK_TEMPORAL_UI: "Link to Temporal's web UI at this address, unless `--temporal-ui` gives another.",
  DAYBOOK_OBJECT_STORE:
    'Hand steps to other machines through this `s3://BUCKET/PREFIX`. The prefix must hold nothing else.',
  DAYBOOK_PARTITION_DELIVERIES:
    'With other machines, split a larger reconciliation into partitions of about this many rows. The default is 4000000.',
  TEMPORAL_ADDRESS: 'Use the Temporal server at this `host:port` in place of the embedded one.',
  TEMPORAL_NAMESPACE: 'Use this namespace, which must exist. The default is `default`.',
  TEMPORAL_API_KEY: 'Send this key with every call. It turns TLS on.',
  TEMPORAL_TLS: 'Turn TLS on or off with `true` or `false`.',
  TEMPORAL_TLS_CLIENT_CERT_PATH: 'Present the certificate in this file, for mutual TLS.',
  TEMPORAL_TLS_CLIENT_KEY_PATH: "Take that certificate's key from this file.",
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: 'Trust the certificate authority in this file.',
  TEMPORAL_TLS_SERVER_NAME: "Expect this name in the server's certificate.",
  TEMPORAL_CONFIG_FILE: 'Read the same settings from this `temporal.toml`.',
  TEMPORAL_PROFILE: 'Use this profile of that file.',
  AWS_ENDPOINT_URL: "Reach an object store other than Amazon's at this address, such as `http://objects:8333`.",
  AWS_ACCESS_KEY_ID: 'Sign in to the object store with this key.',
  AWS_SECRET_ACCESS_KEY: "Use this as that key's secret.",
  AWS_PROFILE: 'Take the settings from this AWS profile.',
  AWS_REGION: 'Use this region. It is optional.',
  AWS_EC2_METADATA_DISABLED:
    "Set it to `false` to use an EC2 instance's role. The command does not otherwise ask the metadata service, and the library leaves that to the AWS SDK.",
};
