create index if not exists sluice_record_held on sluice_record (process, status, id);
create index if not exists sluice_record_slot on sluice_record (slot);
create index if not exists sluice_call_key on sluice_call (event_key);

-- Bytes within a row would be written again with each commit, deletion and undo record of it.
alter table sluice_block alter column content set data type blob;

-- H2 writes to disk whenever a sequence's cache is used up.
alter sequence sluice_record_id cache 10000;
