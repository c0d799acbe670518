SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.sluice_log_change() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO '$user', 'public'
    AS $$
begin
  if tg_op = 'TRUNCATE' then
    insert into sluice_change (feed, deleted) values (tg_argv[0], false);
    return null;
  end if;
  if old.unid is not null then
    insert into sluice_change (feed, unid, deleted) values (tg_argv[0], old.unid, tg_op = 'DELETE');
  end if;
  if new.unid is not null and new.unid is distinct from old.unid then
    insert into sluice_change (feed, unid, deleted) values (tg_argv[0], new.unid, false);
  end if;
  return null;
end $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.bundles (
    customer character varying,
    messages bigint
);
CREATE TABLE public.catalog (
    title character varying,
    stock bigint,
    unid character varying,
    active boolean
);
CREATE TABLE public.copies (
    id bigint
);
CREATE TABLE public.ledger (
    id bigint
);
CREATE TABLE public.lines (
    id bigint,
    receiver character varying
);
CREATE TABLE public.payments (
    id bigint,
    receiver character varying,
    amount numeric(18,2)
);
CREATE TABLE public.prices (
    id bigint NOT NULL,
    receiver character varying,
    amount bigint
);
CREATE TABLE public.receivers (
    name character varying NOT NULL
);
CREATE TABLE public.sluice_absence (
    process character varying NOT NULL,
    pattern character varying NOT NULL,
    message character varying NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    resolved_at timestamp with time zone
);
CREATE TABLE public.sluice_action (
    record_id bigint NOT NULL,
    version bigint NOT NULL,
    action character varying NOT NULL,
    actor character varying NOT NULL,
    acted_at timestamp with time zone NOT NULL,
    detail character varying
);
CREATE TABLE public.sluice_agreed_table (
    process character varying NOT NULL,
    feed character varying NOT NULL
);
CREATE TABLE public.sluice_record (
    id bigint NOT NULL,
    process character varying NOT NULL,
    status character varying NOT NULL,
    slot character varying COLLATE pg_catalog."C",
    live boolean NOT NULL,
    row_key character varying,
    source character varying,
    line bigint,
    payload character varying NOT NULL,
    content character varying NOT NULL,
    fixed_content character varying,
    characters bigint NOT NULL,
    delivery_id bigint,
    group_key character varying,
    group_size bigint,
    version bigint NOT NULL,
    held_at timestamp with time zone NOT NULL,
    seen_at timestamp with time zone,
    resolved_at timestamp with time zone
);
CREATE VIEW public.sluice_held AS
 SELECT sluice_record.id,
    sluice_record.process,
    sluice_record.source,
    sluice_record.line,
    sluice_record.row_key,
    sluice_record.payload,
    sluice_record.status,
    sluice_record.held_at,
    sluice_record.resolved_at
   FROM public.sluice_record;
CREATE TABLE public.sluice_message (
    id bigint NOT NULL,
    process character varying NOT NULL,
    place bigint NOT NULL,
    interface character varying NOT NULL,
    sender_id character varying,
    correlation character varying,
    state character varying NOT NULL,
    listed boolean NOT NULL,
    payload character varying,
    bytes bigint NOT NULL,
    source character varying,
    line bigint,
    package_id bigint,
    record_id bigint,
    received_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone
)
WITH (fillfactor='55');
CREATE VIEW public.sluice_all_messages AS
 SELECT m.id,
    m.process,
    m.interface,
    m.correlation,
        CASE
            WHEN ((m.state)::text = ANY ((ARRAY['queued'::character varying, 'parked'::character varying, 'collected'::character varying])::text[])) THEN 'waiting'::character varying
            WHEN ((m.state)::text = 'held'::text) THEN (COALESCE(( SELECT 'held'::text
               FROM public.sluice_held h
              WHERE ((h.id = m.record_id) AND ((h.status)::text = 'held'::text))), 'cancelled'::text))::character varying
            ELSE m.state
        END AS status,
    m.package_id,
    m.received_at,
        CASE
            WHEN ((m.state)::text = 'delivered'::text) THEN m.ended_at
            ELSE NULL::timestamp with time zone
        END AS delivered_at,
    m.sender_id,
    m.record_id AS held_id,
    m.state,
    m.listed
   FROM public.sluice_message m;
CREATE TABLE public.sluice_audit_entry (
    id bigint NOT NULL,
    acted_at timestamp with time zone NOT NULL,
    actor character varying NOT NULL,
    action character varying NOT NULL,
    process character varying,
    records bigint,
    detail character varying
);
CREATE VIEW public.sluice_audit AS
 SELECT sluice_audit_entry.id,
    sluice_audit_entry.acted_at,
    sluice_audit_entry.actor,
    sluice_audit_entry.action,
    sluice_audit_entry.process,
    sluice_audit_entry.records,
    sluice_audit_entry.detail
   FROM public.sluice_audit_entry;
CREATE SEQUENCE public.sluice_audit_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sluice_block (
    delivery_id bigint NOT NULL,
    n bigint NOT NULL,
    bytes bigint NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY public.sluice_block ALTER COLUMN content SET STORAGE EXTERNAL;
CREATE TABLE public.sluice_call (
    sequence_no bigint NOT NULL,
    process character varying NOT NULL,
    event_key character varying NOT NULL,
    status character varying NOT NULL,
    digest bigint NOT NULL,
    mapping bigint NOT NULL,
    record_id bigint,
    record_version bigint,
    response character varying,
    answered_at timestamp with time zone
);
CREATE TABLE public.sluice_caller (
    process character varying NOT NULL,
    function_name character varying NOT NULL,
    key_columns character varying NOT NULL,
    needs_ping boolean NOT NULL
);
CREATE TABLE public.sluice_flat_file (
    first_no bigint NOT NULL,
    process character varying NOT NULL,
    hidden_name character varying NOT NULL,
    header character varying NOT NULL,
    bytes bigint NOT NULL,
    final_name character varying
);
CREATE VIEW public.sluice_calls AS
 SELECT c.process,
    c.sequence_no,
    c.event_key,
        CASE
            WHEN ((c.sequence_no >= f.first_no) AND (f.final_name IS NULL)) THEN 'sending'::character varying
            WHEN ((c.status)::text = 'unposted'::text) THEN 'refused'::character varying
            ELSE c.status
        END AS status,
    c.response
   FROM (public.sluice_call c
     LEFT JOIN public.sluice_flat_file f ON (((f.process)::text = (c.process)::text)))
  WHERE (c.sequence_no >= 0);
CREATE SEQUENCE public.sluice_change_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sluice_change (
    id bigint DEFAULT nextval('public.sluice_change_id'::regclass) NOT NULL,
    feed character varying NOT NULL,
    unid character varying,
    deleted boolean NOT NULL
);
CREATE TABLE public.sluice_counter (
    name character varying NOT NULL,
    next_value bigint NOT NULL
);
CREATE TABLE public.sluice_delivery (
    id bigint NOT NULL,
    process character varying NOT NULL,
    name character varying,
    stamp character varying,
    digest character varying,
    records bigint NOT NULL,
    read_through character varying,
    outcome character varying,
    finished_by bigint
);
CREATE TABLE public.sluice_document (
    unid character varying NOT NULL,
    process character varying NOT NULL,
    agreement character varying NOT NULL
);
CREATE TABLE public.sluice_error (
    record_id bigint NOT NULL,
    n bigint NOT NULL,
    code character varying NOT NULL,
    place character varying,
    message character varying NOT NULL,
    missing_value character varying,
    opened_at timestamp with time zone NOT NULL,
    mended boolean NOT NULL
);
CREATE VIEW public.sluice_errors AS
 SELECT e.record_id AS held_id,
    r.process,
    e.code,
    e.place,
    e.message,
        CASE
            WHEN (((r.status)::text = 'held'::text) AND (NOT e.mended)) THEN 'open'::text
            ELSE 'resolved'::text
        END AS status
   FROM (public.sluice_error e
     JOIN public.sluice_record r ON ((r.id = e.record_id)))
UNION ALL
 SELECT NULL::bigint AS held_id,
    sluice_absence.process,
    'DELIVERY_MISSING'::character varying AS code,
    'file.expect'::character varying AS place,
    sluice_absence.message,
        CASE
            WHEN (sluice_absence.resolved_at IS NULL) THEN 'open'::text
            ELSE 'resolved'::text
        END AS status
   FROM public.sluice_absence;
CREATE TABLE public.sluice_expectation (
    process character varying NOT NULL,
    pattern character varying NOT NULL,
    since timestamp with time zone NOT NULL,
    seen_run bigint NOT NULL,
    arrived_at timestamp with time zone,
    waiting character varying NOT NULL
);
CREATE TABLE public.sluice_flight (
    sequence_no bigint NOT NULL,
    process character varying NOT NULL,
    slot character varying NOT NULL,
    row_key character varying,
    source character varying,
    line bigint,
    payload character varying NOT NULL,
    content character varying NOT NULL,
    delivery_id bigint
);
CREATE TABLE public.sluice_force (
    id bigint NOT NULL,
    process character varying NOT NULL
);
CREATE TABLE public.sluice_former_slot (
    record_id bigint NOT NULL,
    process character varying NOT NULL,
    slot character varying NOT NULL
);
CREATE TABLE public.sluice_instance (
    process character varying NOT NULL,
    correlation character varying NOT NULL,
    messages bigint NOT NULL,
    bytes bigint NOT NULL,
    members character varying NOT NULL,
    interfaces character varying NOT NULL,
    opened_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sluice_intake (
    process character varying NOT NULL,
    recorded bigint NOT NULL
);
CREATE TABLE public.sluice_mail (
    digest character varying NOT NULL
);
CREATE SEQUENCE public.sluice_message_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE VIEW public.sluice_messages AS
 SELECT sluice_all_messages.id,
    sluice_all_messages.process,
    sluice_all_messages.interface,
    sluice_all_messages.correlation,
    sluice_all_messages.status,
    sluice_all_messages.package_id,
    sluice_all_messages.received_at,
    sluice_all_messages.delivered_at
   FROM public.sluice_all_messages
  WHERE sluice_all_messages.listed;
CREATE TABLE public.sluice_mishap (
    run_id bigint NOT NULL
);
CREATE TABLE public.sluice_notice (
    id bigint NOT NULL,
    event character varying NOT NULL,
    process character varying NOT NULL,
    code character varying,
    open_rows bigint,
    run_id bigint,
    source character varying,
    summary character varying NOT NULL,
    noted_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.sluice_notice_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sluice_notifying (
    since timestamp with time zone NOT NULL
);
CREATE TABLE public.sluice_offset (
    process character varying NOT NULL,
    interface character varying NOT NULL,
    topic_partition character varying NOT NULL,
    last_offset bigint NOT NULL,
    last_part bigint NOT NULL,
    latest_timestamp bigint NOT NULL
);
CREATE TABLE public.sluice_wait (
    process character varying NOT NULL,
    code character varying NOT NULL,
    waits_for character varying NOT NULL
);
CREATE VIEW public.sluice_open_errors AS
 SELECT r.process,
    e.code,
    count(DISTINCT r.id) AS open_rows,
    min(e.opened_at) AS first_seen,
    max(
        CASE
            WHEN (r.seen_at > e.opened_at) THEN r.seen_at
            ELSE e.opened_at
        END) AS last_seen,
    COALESCE(w.waits_for, 'a corrected delivery, or an operator'::character varying) AS waits_for
   FROM ((public.sluice_record r
     JOIN public.sluice_error e ON ((e.record_id = r.id)))
     LEFT JOIN public.sluice_wait w ON ((((w.process)::text = (r.process)::text) AND ((w.code)::text = (e.code)::text))))
  WHERE (((r.status)::text = 'held'::text) AND (NOT e.mended))
  GROUP BY r.process, e.code, w.waits_for
UNION ALL
 SELECT sluice_absence.process,
    'DELIVERY_MISSING'::character varying AS code,
    0 AS open_rows,
    min(sluice_absence.first_seen) AS first_seen,
    max(sluice_absence.last_seen) AS last_seen,
    ('a file '::text || min((sluice_absence.pattern)::text)) AS waits_for
   FROM public.sluice_absence
  WHERE (sluice_absence.resolved_at IS NULL)
  GROUP BY sluice_absence.process;
CREATE TABLE public.sluice_package (
    id bigint NOT NULL,
    process character varying NOT NULL,
    messages bigint NOT NULL,
    bytes bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    delivered_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.sluice_package_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE VIEW public.sluice_packages AS
 SELECT sluice_package.id,
    sluice_package.process,
    sluice_package.messages,
    sluice_package.bytes,
    'delivered'::character varying AS status,
    sluice_package.created_at,
    sluice_package.delivered_at
   FROM public.sluice_package;
CREATE TABLE public.sluice_parked (
    message_id bigint NOT NULL,
    process character varying NOT NULL,
    siding character varying NOT NULL,
    place bigint NOT NULL,
    held boolean NOT NULL
);
CREATE TABLE public.sluice_passed (
    process character varying NOT NULL,
    identity_digest character varying NOT NULL,
    first_record bigint NOT NULL,
    last_record bigint NOT NULL,
    run_id bigint NOT NULL
);
CREATE TABLE public.sluice_pause (
    process character varying NOT NULL,
    paused_by character varying NOT NULL,
    paused_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sluice_process (
    name character varying NOT NULL,
    fingerprint character varying NOT NULL,
    edits bigint DEFAULT 0 NOT NULL,
    read_through character varying
);
CREATE TABLE public.sluice_progress (
    process character varying NOT NULL,
    run_id bigint NOT NULL,
    delivery_id bigint,
    records bigint NOT NULL
);
CREATE TABLE public.sluice_queue (
    process character varying NOT NULL,
    taken bigint NOT NULL
);
CREATE SEQUENCE public.sluice_record_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sluice_run (
    id bigint NOT NULL,
    process character varying NOT NULL,
    cause character varying NOT NULL,
    source character varying,
    status character varying NOT NULL,
    selected bigint DEFAULT 0 NOT NULL,
    inserted bigint DEFAULT 0 NOT NULL,
    updated bigint DEFAULT 0 NOT NULL,
    removed bigint DEFAULT 0 NOT NULL,
    skipped bigint DEFAULT 0 NOT NULL,
    held bigint DEFAULT 0 NOT NULL,
    released bigint DEFAULT 0 NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    message character varying,
    log character varying
);
CREATE SEQUENCE public.sluice_run_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE VIEW public.sluice_runs AS
 SELECT sluice_run.id,
    sluice_run.process,
    sluice_run.cause,
    sluice_run.source,
    sluice_run.status,
    sluice_run.selected,
    sluice_run.inserted,
    sluice_run.updated,
    sluice_run.removed,
    sluice_run.skipped,
    sluice_run.held,
    sluice_run.released,
    sluice_run.started_at,
    sluice_run.finished_at,
    sluice_run.message
   FROM public.sluice_run;
CREATE TABLE public.sluice_schedule (
    process character varying NOT NULL,
    fired_through timestamp with time zone NOT NULL
);
CREATE TABLE public.sluice_siding (
    process character varying NOT NULL,
    name character varying NOT NULL,
    record_id bigint,
    bundled boolean NOT NULL,
    due bigint
);
CREATE TABLE public.sluice_standby (
    message_id bigint NOT NULL,
    n bigint NOT NULL,
    payload character varying NOT NULL,
    source character varying,
    line bigint
);
CREATE TABLE public.sluice_sync (
    process character varying NOT NULL,
    signature character varying NOT NULL,
    read_through timestamp with time zone,
    reconciled_at timestamp with time zone,
    rights character varying NOT NULL,
    guard character varying DEFAULT 'none'::character varying NOT NULL
);
CREATE TABLE public.sluice_told (
    process character varying NOT NULL,
    code character varying NOT NULL
);
CREATE TABLE public.sluice_trigger (
    id bigint NOT NULL,
    process character varying NOT NULL,
    cause character varying NOT NULL,
    is_full boolean NOT NULL,
    for_records boolean DEFAULT false NOT NULL,
    delivery_id bigint
);
CREATE SEQUENCE public.sluice_trigger_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.sluice_version (
    version bigint NOT NULL
);
INSERT INTO public.bundles VALUES ('a', 2);
INSERT INTO public.catalog VALUES ('Anvil', 4, 'BB1AD57319B89CD868FB0E6F684DF992', true);
INSERT INTO public.copies VALUES (1);
INSERT INTO public.ledger VALUES (1);
INSERT INTO public.ledger VALUES (2);
INSERT INTO public.ledger VALUES (3);
INSERT INTO public.ledger VALUES (4);
INSERT INTO public.ledger VALUES (5);
INSERT INTO public.ledger VALUES (6);
INSERT INTO public.ledger VALUES (7);
INSERT INTO public.ledger VALUES (8);
INSERT INTO public.ledger VALUES (9);
INSERT INTO public.ledger VALUES (10);
INSERT INTO public.ledger VALUES (11);
INSERT INTO public.ledger VALUES (12);
INSERT INTO public.ledger VALUES (13);
INSERT INTO public.ledger VALUES (14);
INSERT INTO public.ledger VALUES (15);
INSERT INTO public.ledger VALUES (16);
INSERT INTO public.ledger VALUES (17);
INSERT INTO public.ledger VALUES (18);
INSERT INTO public.ledger VALUES (19);
INSERT INTO public.ledger VALUES (20);
INSERT INTO public.ledger VALUES (21);
INSERT INTO public.ledger VALUES (22);
INSERT INTO public.ledger VALUES (23);
INSERT INTO public.ledger VALUES (24);
INSERT INTO public.ledger VALUES (25);
INSERT INTO public.ledger VALUES (26);
INSERT INTO public.ledger VALUES (27);
INSERT INTO public.ledger VALUES (28);
INSERT INTO public.ledger VALUES (29);
INSERT INTO public.ledger VALUES (30);
INSERT INTO public.ledger VALUES (31);
INSERT INTO public.ledger VALUES (32);
INSERT INTO public.ledger VALUES (33);
INSERT INTO public.ledger VALUES (34);
INSERT INTO public.ledger VALUES (35);
INSERT INTO public.ledger VALUES (36);
INSERT INTO public.ledger VALUES (37);
INSERT INTO public.ledger VALUES (38);
INSERT INTO public.ledger VALUES (39);
INSERT INTO public.ledger VALUES (40);
INSERT INTO public.ledger VALUES (41);
INSERT INTO public.ledger VALUES (42);
INSERT INTO public.ledger VALUES (43);
INSERT INTO public.ledger VALUES (44);
INSERT INTO public.ledger VALUES (45);
INSERT INTO public.ledger VALUES (46);
INSERT INTO public.ledger VALUES (47);
INSERT INTO public.ledger VALUES (48);
INSERT INTO public.ledger VALUES (49);
INSERT INTO public.ledger VALUES (50);
INSERT INTO public.ledger VALUES (51);
INSERT INTO public.ledger VALUES (52);
INSERT INTO public.ledger VALUES (53);
INSERT INTO public.ledger VALUES (54);
INSERT INTO public.ledger VALUES (55);
INSERT INTO public.ledger VALUES (56);
INSERT INTO public.ledger VALUES (57);
INSERT INTO public.ledger VALUES (58);
INSERT INTO public.ledger VALUES (59);
INSERT INTO public.ledger VALUES (60);
INSERT INTO public.ledger VALUES (61);
INSERT INTO public.ledger VALUES (62);
INSERT INTO public.ledger VALUES (63);
INSERT INTO public.ledger VALUES (64);
INSERT INTO public.ledger VALUES (65);
INSERT INTO public.ledger VALUES (66);
INSERT INTO public.ledger VALUES (67);
INSERT INTO public.ledger VALUES (68);
INSERT INTO public.ledger VALUES (69);
INSERT INTO public.ledger VALUES (70);
INSERT INTO public.ledger VALUES (71);
INSERT INTO public.ledger VALUES (72);
INSERT INTO public.ledger VALUES (73);
INSERT INTO public.ledger VALUES (74);
INSERT INTO public.ledger VALUES (75);
INSERT INTO public.ledger VALUES (76);
INSERT INTO public.ledger VALUES (77);
INSERT INTO public.ledger VALUES (78);
INSERT INTO public.ledger VALUES (79);
INSERT INTO public.ledger VALUES (80);
INSERT INTO public.ledger VALUES (81);
INSERT INTO public.ledger VALUES (82);
INSERT INTO public.ledger VALUES (83);
INSERT INTO public.ledger VALUES (84);
INSERT INTO public.ledger VALUES (85);
INSERT INTO public.ledger VALUES (86);
INSERT INTO public.ledger VALUES (87);
INSERT INTO public.ledger VALUES (88);
INSERT INTO public.ledger VALUES (89);
INSERT INTO public.ledger VALUES (90);
INSERT INTO public.ledger VALUES (91);
INSERT INTO public.ledger VALUES (92);
INSERT INTO public.ledger VALUES (93);
INSERT INTO public.ledger VALUES (94);
INSERT INTO public.ledger VALUES (95);
INSERT INTO public.ledger VALUES (96);
INSERT INTO public.ledger VALUES (97);
INSERT INTO public.ledger VALUES (98);
INSERT INTO public.ledger VALUES (99);
INSERT INTO public.ledger VALUES (100);
INSERT INTO public.lines VALUES (1, 'Anna');
INSERT INTO public.payments VALUES (1, 'Anna', 10.00);
INSERT INTO public.prices VALUES (1, 'Anna', 10);
INSERT INTO public.receivers VALUES ('Anna');
INSERT INTO public.sluice_action VALUES (6, 1, 'discard', 'olga', '2027-01-02 08:04:02.464618+00', NULL);
INSERT INTO public.sluice_agreed_table VALUES ('catalog', 'sluice_feed_652f55016243bf1b');
INSERT INTO public.sluice_audit_entry VALUES (1, '2027-01-02 08:04:02.465858+00', 'olga', 'discard', 'prices', 1, 'record 6');
INSERT INTO public.sluice_audit_entry VALUES (2, '2027-01-02 08:04:02.677585+00', 'olga', 'pause', 'orders', NULL, NULL);
INSERT INTO public.sluice_block VALUES (13, 0, 1048576, '\xef69642c70616464696e670a312c780100ffffffffffffffffffffffffffffffffffffffffffffff732f0a327317ffffffffffffffffffffffffffffffffffffffffffffff761f337317ffffffffffffffffffffffffffffffffffffffffffffff761f347317ffffffffffffffffffffffffffffffffffffffffffffff761f357317ffffffffffffffffffffffffffffffffffffffffffffff761f367317ffffffffffffffffffffffffffffffffffffffffffffff761f377317ffffffffffffffffffffffffffffffffffffffffffffff761f387317ffffffffffffffffffffffffffffffffffffffffffffff761f397317ffffffffffffffffffffffffffffffffffffffffffffff762f31307417ffffffffffffffffffffffffffffffffffffffffffffff770f80eaffffffffffffffffffffffffffffffffffffffffffffff771f3181eaffffffffffffffffffffffffffffffffffffffffffffff771f3182eaffffffffffffffffffffffffffffffffffffffffffffff771f3183eaffffffffffffffffffffffffffffffffffffffffffffff771f3184eaffffffffffffffffffffffffffffffffffffffffffffff771f3185eaffffffffffffffffffffffffffffffffffffffffffffff771f3186eaffffffffffffffffffffffffffffffffffffffffffffff771f3187eaffffffffffffffffffffffffffffffffffffffffffffff771f3188eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3288eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3388eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3488eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3588eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3688eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3788eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3888eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff771f3988eaffffffffffffffffffffffffffffffffffffffffffffff772f313089eaffffffffffffffffffffffffffffffffffffffffffffff772f31308aeaffffffffffffffffffffffffffffffffffffffffffffff772f31308beaffffffffffffffffffffffffffffffffffffffffffffff772f31308ceaffffffffffffffffffffffffffffffffffffffffffffff772f31308deaffffffffffffffffffffffffffffffffffffffffffffff772f31308eeaffffffffffffffffffffffffffffffffffffffffffffff772f31308feaffffffffffffffffffffffffffffffffffffffffffffff772f313090eaffffffffffffffffffffffffffffffffffffffffffffff772f313091eaffffffffffffffffffffffffffffffffffffffffffffff772f313092eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3192eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3292eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3392eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3492eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3592eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3692eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffffffffffffffffffff781f3792eaffffffffffffffffffffffffffffcf507878787878');
INSERT INTO public.sluice_block VALUES (13, 1, 152327, '\x1f780100ffffffffffffffff8d5f0a3137362c9d08ffffffffffffffff8d0f9708ffffffffffffffffffffffffffffd34f0a3137377517ffffffffffffffffffffffffffffffffffffffffffffff781f387517ffffffffffffffffffffffffffffffffffffffffffffff781f397517ffffffffffffffffffffffffffffffffffffffffffffff772f38307517ffffffffffffffffffffffffffffffffffffffffffffff781f317517ffffffffffffffffffffffffffffffffffffffffffffff781f327517ffffffffffffffffffffffffffffffffffffffffffffff781f337517ffffffffffffffffffffffffffffffffffffffffffffff781f347517ffffffffffffffffffffffffffffffffffffffffffffff781f357517ffffffffffffffffffffffffffffffffffffffffffffff780f92eaffffffffffffffffffffffffffffffffffffffffffffff781f3892eaffffffffffffffffffffffffffffffffffffffffffffff781f3892eaffffffffffffffffffffffffffffffffffffffffffffff781f3892eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff781f3992eaffffffffffffffffffffffffffffffffffffffffffffff772f323092eaffffffffffffffffffffffffffffffffffffffffffffff7250787878780a');
INSERT INTO public.sluice_call VALUES (1001, 'postings', '1', 'written', 4550853405343747469, 1588454837, NULL, NULL, NULL, NULL);
INSERT INTO public.sluice_caller VALUES ('postings', 'Z_POST', 'id', false);
INSERT INTO public.sluice_change VALUES (1, 'sluice_feed_652f55016243bf1b', 'BB1AD57319B89CD868FB0E6F684DF992', false);
INSERT INTO public.sluice_counter VALUES ('call', 1002);
INSERT INTO public.sluice_delivery VALUES (2, 'orders', 'orders1.jsonl', '1798877041.381677007 1704067203.0 72 orders1.jsonl', NULL, 3, NULL, 'done', 2);
INSERT INTO public.sluice_delivery VALUES (3, 'receivers', 'receivers.csv', '1798877041.381265064 1704067201.0 10 receivers.csv', NULL, 1, NULL, 'done', 3);
INSERT INTO public.sluice_delivery VALUES (4, 'payments', 'payments.csv', '1798877041.381406068 1704067202.0 52 payments.csv', '8b4d4c25a6b228bf839edb4feb21ce5f564dda85134c1186b4edd5e5aa99f2b3', 3, NULL, 'done', 4);
INSERT INTO public.sluice_delivery VALUES (6, 'copies', NULL, NULL, NULL, 1, NULL, 'done', 6);
INSERT INTO public.sluice_delivery VALUES (10, 'prices', 'prices1.csv', '1798877042.246268447 1704067205.0 29 prices1.csv', NULL, 1, NULL, 'done', 10);
INSERT INTO public.sluice_delivery VALUES (11, 'prices', 'prices2.csv', '1798877042.246405494 1704067206.0 52 prices2.csv', NULL, 3, NULL, 'done', 11);
INSERT INTO public.sluice_delivery VALUES (13, 'ledger', 'ledger.csv', '1798877043.315060586 1704067207.0 1200903 ledger.csv', NULL, 200, NULL, NULL, NULL);
INSERT INTO public.sluice_document VALUES ('BB1AD57319B89CD868FB0E6F684DF992', 'catalog', '{"version":"0000000100000029E2248839","active":true,"values":{"title=title":["Anvil"],"stock=stock":["5"]}}');
INSERT INTO public.sluice_error VALUES (1, 0, 'UNKNOWN_RECEIVER', 'receiver', 'receivers has no row with name = "Peter"', 'Peter', '2027-01-02 08:04:01.694211+00', false);
INSERT INTO public.sluice_error VALUES (2, 0, 'BAD_AMOUNT', 'amount', 'amount: "oops" is not a number', NULL, '2027-01-02 08:04:01.694211+00', false);
INSERT INTO public.sluice_error VALUES (3, 0, 'STEP_FAILED', 'lines.to1', 'insert or update on table "lines" violates foreign key constraint "lines_receiver_fkey" Detail: Key (receiver)=(Peter) is not present in table "receivers".', NULL, '2027-01-02 08:04:02.136868+00', false);
INSERT INTO public.sluice_error VALUES (4, 0, 'UNKNOWN_RECEIVER', 'receiver', 'receivers has no row with name = "Peter"', 'Peter', '2027-01-02 08:04:02.375861+00', false);
INSERT INTO public.sluice_error VALUES (5, 0, 'UNKNOWN_RECEIVER', 'receiver', 'receivers has no row with name = "Peter"', 'Peter', '2027-01-02 08:04:02.375861+00', false);
INSERT INTO public.sluice_error VALUES (6, 0, 'UNKNOWN_RECEIVER', 'receiver', 'receivers has no row with name = "Peter"', 'Peter', '2027-01-02 08:04:02.375861+00', false);
INSERT INTO public.sluice_instance VALUES ('orders', 'b', 1, 23, '3', 'order', '2027-01-02 08:04:01.628215+00');
INSERT INTO public.sluice_intake VALUES ('orders', 4);
INSERT INTO public.sluice_message VALUES (1, 'orders', 1, 'order', '1', 'a', 'delivered', true, NULL, 23, 'orders1.jsonl', 1, 1, NULL, '2027-01-02 08:04:01.628215+00', '2027-01-02 08:04:01.836882+00');
INSERT INTO public.sluice_message VALUES (2, 'orders', 2, 'order', '2', 'a', 'delivered', true, NULL, 23, 'orders1.jsonl', 2, 1, NULL, '2027-01-02 08:04:01.628215+00', '2027-01-02 08:04:01.836882+00');
INSERT INTO public.sluice_message VALUES (3, 'orders', 3, 'order', '3', 'b', 'collected', true, '{"id":3,"customer":"b"}', 23, 'orders1.jsonl', 3, 1, NULL, '2027-01-02 08:04:01.628215+00', NULL);
INSERT INTO public.sluice_message VALUES (4, 'orders', 4, 'order', '4', 'c', 'queued', true, '{"id":4,"customer":"c"}', 23, NULL, NULL, NULL, NULL, '2027-01-02 08:04:02.798243+00', NULL);
INSERT INTO public.sluice_package VALUES (1, 'orders', 3, 69, '2027-01-02 08:04:01.83084+00', '2027-01-02 08:04:01.836882+00');
INSERT INTO public.sluice_passed VALUES ('lines', '044b14d5892db3167e44be519cf553f4324fbc8d4caeee8b93869c91eb15d2b6', -1, 9223372036854775807, 9);
INSERT INTO public.sluice_pause VALUES ('orders', 'olga', '2027-01-02 08:04:02.677585+00');
INSERT INTO public.sluice_process VALUES ('catalog', 'b3b92e59c6da045c4844134ad3cd7312042b85202fd609803a5c0cfc0997afae', 0, NULL);
INSERT INTO public.sluice_process VALUES ('ledger', 'be4cb0bb7559d15d44bccf1f5fc3c1687f623d17116cc328d720e5062d414f9d', 0, NULL);
INSERT INTO public.sluice_process VALUES ('orders', 'fcb0139ea9f5102113870d568bcc66440dc30070933e1cdd3a019d38fb42a284', 0, NULL);
INSERT INTO public.sluice_process VALUES ('receivers', 'b1acd378c002914b2a227a29acbbe9c453f95148547472583292fdf43bdab950', 0, NULL);
INSERT INTO public.sluice_process VALUES ('lines', '9015d574a5f059e391d5845108bd30541d799a9a5dd845db6a54006fb1616270', 0, NULL);
INSERT INTO public.sluice_process VALUES ('payments', 'c5bcdf5bd60a336488fb41d571babd7c1312787c3d1597ccb498540dd3dd65da', 0, NULL);
INSERT INTO public.sluice_process VALUES ('postings', '84fc4405d5ced614128e685387768a0ed4c0775338c5226854131f301eadcad8', 0, NULL);
INSERT INTO public.sluice_process VALUES ('copies', '8009317830b77499f7ba1e5978c81338330d3e0dc12fbce2c553d7594361afa8', 0, 'id Number 1');
INSERT INTO public.sluice_process VALUES ('prices', '0c8f6c34cff121c5350a8aadd91e3a0aa1da2b8721f664099919164fde1d70a8', 1, NULL);
INSERT INTO public.sluice_progress VALUES ('ledger', 13, 13, 100);
INSERT INTO public.sluice_queue VALUES ('orders', 3);
INSERT INTO public.sluice_record VALUES (1, 'payments', 'held', NULL, true, NULL, 'payments.csv', 3, '2,Peter,20', '{"id":"2","receiver":"Peter","amount":"20"}', NULL, 53, 4, NULL, NULL, 1, '2027-01-02 08:04:01.694211+00', NULL, NULL);
INSERT INTO public.sluice_record VALUES (2, 'payments', 'held', NULL, true, NULL, 'payments.csv', 4, '3,Anna,oops', '{"id":"3","receiver":"Anna","amount":"oops"}', NULL, 55, 4, NULL, NULL, 1, '2027-01-02 08:04:01.694211+00', NULL, NULL);
INSERT INTO public.sluice_record VALUES (3, 'lines', 'held', 'split 1 2', true, '2', 'lines.json', NULL, '{"id":2,"receiver":"Peter"}', '{"id":"2","receiver":"Peter","":{"top":"split 1","body":{"id":2,"receiver":"Peter"},"headers":{"CamelFileNameOnly":"lines.json","CamelFileName":"lines.json","CamelFileNameConsumed":"lines.json","CamelFileAbsolute":true,"CamelFileAbsolutePath":"/tmp/junit-11664747686816741270/data/lines/lines.json","CamelFilePath":"/tmp/junit-11664747686816741270/data/lines/lines.json","CamelFileRelativePath":"lines.json","CamelFileParent":"/tmp/junit-11664747686816741270/data/lines","CamelFileLength":{"$type":"long","$value":"56"},"CamelFileLastModified":{"$type":"long","$value":"1798877041992"},"CamelMessageTimestamp":{"$type":"long","$value":"1798877041992"}},"properties":{"CamelSplitIndex":1,"CamelSplitSize":2,"CamelSplitComplete":true},"variables":{},"leftOut":[]}}', NULL, 789, NULL, NULL, NULL, 1, '2027-01-02 08:04:02.136868+00', NULL, NULL);
INSERT INTO public.sluice_record VALUES (4, 'prices', 'held', 'k1', true, '1', 'prices2.csv', 2, '1,Peter,11', '{"id":"1","receiver":"Peter","amount":"11"}', NULL, 53, 11, NULL, NULL, 1, '2027-01-02 08:04:02.375861+00', NULL, NULL);
INSERT INTO public.sluice_record VALUES (5, 'prices', 'held', 'k2', true, '2', 'prices2.csv', 3, '2,Peter,20', '{"id":"2","receiver":"Peter","amount":"20"}', NULL, 53, 11, NULL, NULL, 1, '2027-01-02 08:04:02.375861+00', NULL, NULL);
INSERT INTO public.sluice_record VALUES (6, 'prices', 'discarded', 'k3', true, '3', 'prices2.csv', 4, '3,Peter,30', '{"id":"3","receiver":"Peter","amount":"30"}', NULL, 53, 11, NULL, NULL, 2, '2027-01-02 08:04:02.375861+00', NULL, '2027-01-02 08:04:02.464618+00');
INSERT INTO public.sluice_run VALUES (2, 'orders', 'file', 'orders1.jsonl', 'done', 0, 0, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.573143+00', '2027-01-02 08:04:01.656214+00', '3 messages passed on for delivery', '2027-01-02T08:04:01.627Z staged 3 records
2027-01-02T08:04:01.655Z 3 messages passed on for delivery
2027-01-02T08:04:01.657Z ended with 0 selected
');
INSERT INTO public.sluice_run VALUES (3, 'receivers', 'file', 'receivers.csv', 'done', 1, 1, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.579197+00', '2027-01-02 08:04:01.655999+00', NULL, '2027-01-02T08:04:01.621Z staged 1 records
2027-01-02T08:04:01.660Z ended with 1 selected, 1 inserted
');
INSERT INTO public.sluice_run VALUES (13, 'ledger', 'file', 'ledger.csv', 'failed', 100, 100, 0, 0, 0, 0, 0, '2027-01-02 08:04:03.414472+00', '2027-01-02 08:04:03.470448+00', 'relation "public.ledger" does not exist', '2027-01-02T08:04:03.431Z staged 200 records
2027-01-02T08:04:03.470Z failed: relation "public.ledger" does not exist
');
INSERT INTO public.sluice_run VALUES (1, 'catalog', 'manual', 'domino-to-sql', 'done', 1, 1, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.561235+00', '2027-01-02 08:04:01.688553+00', NULL, '2027-01-02T08:04:01.639Z compares all documents
2027-01-02T08:04:01.688Z ended with 1 selected, 1 inserted
');
INSERT INTO public.sluice_run VALUES (4, 'payments', 'file', 'payments.csv', 'done', 3, 1, 0, 0, 0, 2, 0, '2027-01-02 08:04:01.675826+00', '2027-01-02 08:04:01.700604+00', NULL, '2027-01-02T08:04:01.679Z staged 3 records
2027-01-02T08:04:01.701Z ended with 3 selected, 1 inserted, 2 held
');
INSERT INTO public.sluice_run VALUES (6, 'copies', 'upstream', NULL, 'done', 1, 1, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.716722+00', '2027-01-02 08:04:01.727413+00', NULL, '2027-01-02T08:04:01.723Z staged 1 records
2027-01-02T08:04:01.728Z ended with 1 selected, 1 inserted
');
INSERT INTO public.sluice_run VALUES (5, 'catalog', 'manual', 'sql-to-domino', 'done', 0, 0, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.695925+00', '2027-01-02 08:04:01.74285+00', NULL, '2027-01-02T08:04:01.743Z ended with 0 selected
');
INSERT INTO public.sluice_run VALUES (7, 'postings', 'upstream', NULL, 'done', 1, 1, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.71767+00', '2027-01-02 08:04:01.760331+00', NULL, '2027-01-02T08:04:01.754Z wrote postings-7.csv
2027-01-02T08:04:01.756Z wrote postings-7.csv.ok
2027-01-02T08:04:01.760Z ended with 1 selected, 1 inserted
');
INSERT INTO public.sluice_run VALUES (8, 'orders', 'message', NULL, 'done', 2, 2, 0, 0, 0, 0, 0, '2027-01-02 08:04:01.84027+00', '2027-01-02 08:04:01.84027+00', NULL, NULL);
INSERT INTO public.sluice_run VALUES (9, 'lines', 'file', 'lines.json', 'done', 2, 1, 0, 0, 0, 1, 0, '2027-01-02 08:04:02.127665+00', '2027-01-02 08:04:02.139591+00', NULL, NULL);
INSERT INTO public.sluice_run VALUES (10, 'prices', 'file', 'prices1.csv', 'done', 1, 1, 0, 0, 0, 0, 0, '2027-01-02 08:04:02.356524+00', '2027-01-02 08:04:02.364653+00', NULL, '2027-01-02T08:04:02.364700Z loaded in one transaction of 1 files
');
INSERT INTO public.sluice_run VALUES (11, 'prices', 'file', 'prices2.csv', 'done', 3, 0, 0, 0, 0, 3, 0, '2027-01-02 08:04:02.369102+00', '2027-01-02 08:04:02.37767+00', NULL, '2027-01-02T08:04:02.371Z staged 3 records
2027-01-02T08:04:02.378Z ended with 3 selected, 3 held
');
INSERT INTO public.sluice_run VALUES (12, 'prices', 'manual', NULL, 'done', 2, 0, 0, 0, 0, 2, 0, '2027-01-02 08:04:02.574696+00', '2027-01-02 08:04:02.58789+00', NULL, '2027-01-02T08:04:02.588Z ended with 2 selected, 2 held
');
INSERT INTO public.sluice_sync VALUES ('catalog', '12d7890d3116e680a29cc7de3df8d845447fb70a42c3508fa4b11c9d45e1dd2c', '2027-01-02 08:04:01+00', '2027-01-02 08:04:01.676728+00', 'CN=demo/O=StandIn as EDITOR with the roles []', 'none');
INSERT INTO public.sluice_version VALUES (1);
INSERT INTO public.sluice_version VALUES (2);
INSERT INTO public.sluice_version VALUES (3);
INSERT INTO public.sluice_version VALUES (4);
INSERT INTO public.sluice_version VALUES (5);
INSERT INTO public.sluice_wait VALUES ('catalog', 'CONFLICT', 'equal values on both sides, or "sluice conflicts settle"');
INSERT INTO public.sluice_wait VALUES ('lines', 'STEP_FAILED', 'a run of receivers, or an operator');
INSERT INTO public.sluice_wait VALUES ('payments', 'UNKNOWN_RECEIVER', 'a matching row in receivers');
INSERT INTO public.sluice_wait VALUES ('postings', 'SAP_REFUSED', 'sluice quarantine retry');
INSERT INTO public.sluice_wait VALUES ('postings', 'BAD_WHEN', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'OUTCOME_UNKNOWN', 'sluice calls settle');
INSERT INTO public.sluice_wait VALUES ('postings', 'CHANGED_AFTER_POSTING', 'an operator, or the event to be as it was posted');
INSERT INTO public.sluice_wait VALUES ('postings', 'DUPLICATE_KEY', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'FILE_LOST', 'the next run');
INSERT INTO public.sluice_wait VALUES ('postings', 'BAD_AMOUNT', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'EMPTY_TABLE', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'TOO_LARGE', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'UNREADABLE_ROWS', 'a change of the event''s rows');
INSERT INTO public.sluice_wait VALUES ('postings', 'SIBLING_HELD', 'the held rows of the event');
INSERT INTO public.sluice_wait VALUES ('prices', 'UNKNOWN_RECEIVER', 'a matching row in receivers');
SELECT pg_catalog.setval('public.sluice_audit_id', 2, true);
SELECT pg_catalog.setval('public.sluice_change_id', 1, true);
SELECT pg_catalog.setval('public.sluice_message_id', 4, true);
SELECT pg_catalog.setval('public.sluice_notice_id', 1, false);
SELECT pg_catalog.setval('public.sluice_package_id', 1, true);
SELECT pg_catalog.setval('public.sluice_record_id', 6, true);
SELECT pg_catalog.setval('public.sluice_run_id', 13, true);
SELECT pg_catalog.setval('public.sluice_trigger_id', 5, true);
ALTER TABLE ONLY public.catalog
    ADD CONSTRAINT catalog_unid_key UNIQUE (unid);
ALTER TABLE ONLY public.prices
    ADD CONSTRAINT prices_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.receivers
    ADD CONSTRAINT receivers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sluice_action
    ADD CONSTRAINT sluice_action_pkey PRIMARY KEY (record_id, version);
ALTER TABLE ONLY public.sluice_agreed_table
    ADD CONSTRAINT sluice_agreed_table_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_audit_entry
    ADD CONSTRAINT sluice_audit_entry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_block
    ADD CONSTRAINT sluice_block_pkey PRIMARY KEY (delivery_id, n);
ALTER TABLE ONLY public.sluice_call
    ADD CONSTRAINT sluice_call_pkey PRIMARY KEY (sequence_no);
ALTER TABLE ONLY public.sluice_change
    ADD CONSTRAINT sluice_change_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_counter
    ADD CONSTRAINT sluice_counter_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sluice_delivery
    ADD CONSTRAINT sluice_delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_document
    ADD CONSTRAINT sluice_document_pkey PRIMARY KEY (unid, process);
ALTER TABLE ONLY public.sluice_error
    ADD CONSTRAINT sluice_error_pkey PRIMARY KEY (record_id, n);
ALTER TABLE ONLY public.sluice_expectation
    ADD CONSTRAINT sluice_expectation_pkey PRIMARY KEY (process, pattern);
ALTER TABLE ONLY public.sluice_flat_file
    ADD CONSTRAINT sluice_flat_file_pkey PRIMARY KEY (first_no);
ALTER TABLE ONLY public.sluice_flight
    ADD CONSTRAINT sluice_flight_pkey PRIMARY KEY (sequence_no);
ALTER TABLE ONLY public.sluice_force
    ADD CONSTRAINT sluice_force_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_former_slot
    ADD CONSTRAINT sluice_former_slot_pkey PRIMARY KEY (record_id);
ALTER TABLE ONLY public.sluice_instance
    ADD CONSTRAINT sluice_instance_pkey PRIMARY KEY (process, correlation);
ALTER TABLE ONLY public.sluice_intake
    ADD CONSTRAINT sluice_intake_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_mail
    ADD CONSTRAINT sluice_mail_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.sluice_message
    ADD CONSTRAINT sluice_message_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_notice
    ADD CONSTRAINT sluice_notice_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_offset
    ADD CONSTRAINT sluice_offset_pkey PRIMARY KEY (process, interface, topic_partition);
ALTER TABLE ONLY public.sluice_package
    ADD CONSTRAINT sluice_package_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_parked
    ADD CONSTRAINT sluice_parked_pkey PRIMARY KEY (message_id);
ALTER TABLE ONLY public.sluice_passed
    ADD CONSTRAINT sluice_passed_pkey PRIMARY KEY (identity_digest, process, first_record);
ALTER TABLE ONLY public.sluice_pause
    ADD CONSTRAINT sluice_pause_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_process
    ADD CONSTRAINT sluice_process_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sluice_progress
    ADD CONSTRAINT sluice_progress_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_queue
    ADD CONSTRAINT sluice_queue_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_record
    ADD CONSTRAINT sluice_record_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_run
    ADD CONSTRAINT sluice_run_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_schedule
    ADD CONSTRAINT sluice_schedule_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_siding
    ADD CONSTRAINT sluice_siding_pkey PRIMARY KEY (process, name);
ALTER TABLE ONLY public.sluice_standby
    ADD CONSTRAINT sluice_standby_pkey PRIMARY KEY (message_id, n);
ALTER TABLE ONLY public.sluice_sync
    ADD CONSTRAINT sluice_sync_pkey PRIMARY KEY (process);
ALTER TABLE ONLY public.sluice_told
    ADD CONSTRAINT sluice_told_pkey PRIMARY KEY (process, code);
ALTER TABLE ONLY public.sluice_trigger
    ADD CONSTRAINT sluice_trigger_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sluice_wait
    ADD CONSTRAINT sluice_wait_pkey PRIMARY KEY (process, code);
CREATE INDEX sluice_call_key ON public.sluice_call USING btree (event_key text_pattern_ops);
CREATE INDEX sluice_change_unid ON public.sluice_change USING btree (unid);
CREATE INDEX sluice_delivery_digest ON public.sluice_delivery USING btree (digest);
CREATE INDEX sluice_delivery_process ON public.sluice_delivery USING btree (process, id);
CREATE INDEX sluice_delivery_stamp ON public.sluice_delivery USING btree (stamp);
CREATE INDEX sluice_former_slot_slot ON public.sluice_former_slot USING btree (slot);
CREATE INDEX sluice_instance_opened ON public.sluice_instance USING btree (process, opened_at);
CREATE INDEX sluice_message_place ON public.sluice_message USING btree (process, place);
CREATE INDEX sluice_message_sender ON public.sluice_message USING btree (sender_id text_pattern_ops) WHERE (sender_id IS NOT NULL);
CREATE INDEX sluice_parked_siding ON public.sluice_parked USING btree (process, siding, place);
CREATE INDEX sluice_record_held ON public.sluice_record USING btree (process, id) WHERE ((status)::text = 'held'::text);
CREATE INDEX sluice_record_kept ON public.sluice_record USING btree (process) WHERE (live AND ((status)::text <> 'held'::text));
CREATE INDEX sluice_record_slot ON public.sluice_record USING btree (slot) WHERE live;
CREATE INDEX sluice_run_process ON public.sluice_run USING btree (process, id);
CREATE INDEX sluice_siding_due ON public.sluice_siding USING btree (process, due);
CREATE INDEX sluice_siding_record ON public.sluice_siding USING btree (record_id);
CREATE TRIGGER sluice_feed_652f55016243bf1b AFTER INSERT OR DELETE OR UPDATE ON public.catalog FOR EACH ROW WHEN ((current_setting('sluice.origin'::text, true) IS DISTINCT FROM 'sluice_feed_652f55016243bf1b'::text)) EXECUTE FUNCTION public.sluice_log_change('sluice_feed_652f55016243bf1b');
CREATE TRIGGER sluice_feed_652f55016243bf1b_all AFTER TRUNCATE ON public.catalog FOR EACH STATEMENT EXECUTE FUNCTION public.sluice_log_change('sluice_feed_652f55016243bf1b');
ALTER TABLE ONLY public.lines
    ADD CONSTRAINT lines_receiver_fkey FOREIGN KEY (receiver) REFERENCES public.receivers(name);
REVOKE ALL ON FUNCTION public.sluice_log_change() FROM PUBLIC;
