alter table sluice_journal_block alter column content set data type blob;
alter sequence sluice_journal_block_id cache 1000;

-- A trigger has only the rights of the user who writes to its table.
grant insert on sluice_new_key to public;

-- H2 commits each of these, so after a crash a table may be without its primary key.
execute immediate (
  select coalesce(max('alter table sluice_intake drop primary key'), 'commit')
  from information_schema.table_constraints
  where table_schema = current_schema and lower(table_name) = 'sluice_intake');
alter table sluice_intake add primary key (process, partition_no);

execute immediate (
  select coalesce(max('alter table sluice_queue drop primary key'), 'commit')
  from information_schema.table_constraints
  where table_schema = current_schema and lower(table_name) = 'sluice_queue');
alter table sluice_queue add primary key (process, partition_no);
