-- How far a sync has read Domino.
create table if not exists sluice_sync (
  process varchar primary key,
  -- Stands for the server, the selection and the mapping under which the rest holds.
  signature varchar not null,
  -- By the server's clock.
  read_through timestamp with time zone,
  -- Null while a reconciliation is due.
  reconciled_at timestamp with time zone,
  -- The user, level and roles at the last reconciliation.
  rights varchar not null,
  -- The guard that "trigger --force" is for.
  guard varchar default 'none' not null
);

-- What a document and its row last agreed on, as JSON.
create table if not exists sluice_document (
  unid varchar not null,
  process varchar not null,
  agreement varchar not null,
  primary key (unid, process)
);

-- The rows that others have changed in a table that goes back to Domino. Its triggers fill this.
create sequence if not exists sluice_change_id;
create table if not exists sluice_change (
  id bigint default nextval('sluice_change_id') primary key,
  -- Stands for the table.
  feed varchar not null,
  -- Null when the table was truncated.
  unid varchar,
  deleted boolean not null
);
create index if not exists sluice_change_unid on sluice_change (unid);
