create index if not exists sluice_message_sender on sluice_message (sender_id);

-- H2 writes to disk whenever a sequence's cache is used up.
alter sequence sluice_message_id cache 10000;
alter sequence sluice_package_id cache 1000;
