// The scenario of the crate's tests/abi/scenario.rs, step for step. It prints its hash.
#include <inttypes.h>

#include "call.h"
#include "client.pb-c.h"
#include "server.pb-c.h"

// A message as an expression. An optional number counts only with its `has_` flag.
#define NEW(Type, name, ...) (&(Surefoot__Api__##Type){.base = PROTOBUF_C_MESSAGE_INIT(KIND(name)), __VA_ARGS__})
#define KIND(name) (&surefoot__api__##name##__descriptor)
#define AT(X, Z) NEW(Point, point, .x = (X), .z = (Z))
#define NOTHING NEW(Nothing, nothing, )
#define COMMAND(CASE, ...) NEW(Command, command, .kind_case = SUREFOOT__API__COMMAND__KIND_##CASE, __VA_ARGS__)
#define PERCENT(percent) NEW(Modifier, modifier, .terms = NEW(Terms, terms, .has_d = 1, .d = 100 * (percent)))

typedef Surefoot__Api__UnitId UnitId;

static uint64_t hash = 1;
static int64_t scene;
static int64_t session;
static UnitId *wolf;
static UnitId *sheep;
static UnitId *guard;
static UnitId *hero;

static void add(int64_t number) {
    hash = (hash ^ (uint64_t)number) * UINT64_C(0x100000001b3);
    hash ^= hash >> 32U;
}

static void add_exact(double value) { add((int64_t)(value * 65536)); }

static void add_position(SurefootPosition position) {
    add_exact(position.x);
    add_exact(position.y);
    add_exact(position.z);
}

static void order(UnitId *unit, Surefoot__Api__Command *command) {
    act(scene, "Scene.Command", NEW(CommandArguments, command_arguments, .unit = unit, .command = command));
}

static UnitId *spawn(Surefoot__Api__Unit *unit, int32_t speed) {
    unit->attributes = call(0, "AttributesFactory.FromSpeed", NEW(SpeedArguments, speed_arguments, .speed = speed), KIND(attributes));
    UnitId *id = call(scene, "Scene.Spawn", unit, KIND(unit_id));
    drop(unit->attributes);
    return id;
}

static void set_speeds(void) {
    Surefoot__Api__GaitParts *riding = NEW(GaitParts, gait_parts, .has_attitude = 1, .attitude = SUREFOOT__API__ATTITUDE__ATTITUDE_RIDE);
    Surefoot__Api__Modifier *horse = NEW(Modifier, modifier, .when = riding, .terms = NEW(Terms, terms, .has_a = 1, .a = 300));
    Surefoot__Api__SpeedRow *rows[] = {NEW(SpeedRow, speed_row, .id = 20, .modifier = PERCENT(-50)),
                                       NEW(SpeedRow, speed_row, .id = 10, .modifier = horse)};
    int64_t table = open_object(0, "SpeedTableFactory.FromRows", NEW(SpeedRowsArguments, speed_rows_arguments, .n_rows = 2, .rows = rows));
    act(scene, "Scene.SetSpeedTable", NEW(SpeedTableArguments, speed_table_arguments, .speed_table = table));
    surefoot_close((uint64_t)table);
}

static void populate(void) {
    act(scene, "Scene.StartRecording", NEW(Keep, keep, .kind_case = SUREFOOT__API__KEEP__KIND_ALL, .all = NOTHING));
    wolf = spawn(NEW(Unit, unit, .position = AT(2000, 1300), .has_radius = 1, .radius = 30, .has_tag = 1, .tag = 7), 450);
    sheep = spawn(NEW(Unit, unit, .position = AT(600, 1800)), 200);
    guard = spawn(NEW(Unit, unit, .position = AT(300, 900)), 300);
    order(sheep, COMMAND(WANDER, .wander = NEW(Wander, wander, .centre = AT(600, 1800), .radius = 400, .seed = 5)));
    Surefoot__Api__Point *posts[] = {AT(300, 900), AT(1000, 1100)};
    order(guard, COMMAND(PATROL, .patrol = NEW(Patrol, patrol, .n_points = 2, .points = posts, .has_back_and_forth = 1, .back_and_forth = 1)));

    Surefoot__Api__Point *corners[] = {AT(500, 700), AT(1100, 700), AT(800, 1400)};
    void *polygon = NEW(ZoneShape__Polygon, zone_shape__polygon, .n_corners = 3, .corners = corners);
    void *mud = NEW(ZoneShape, zone_shape, .kind_case = SUREFOOT__API__ZONE_SHAPE__KIND_POLYGON, .polygon = polygon);
    act(scene, "Scene.AddZone", NEW(Zone, zone, .shape = mud, .modifier = PERCENT(-20), .has_key = 1, .key = 3));
    void *players = NEW(WatchTarget, watch_target, .kind_case = SUREFOOT__API__WATCH_TARGET__KIND_GROUPS, .groups = 1);
    void *aggro = NEW(Watch, watch, .target = players, .distance = 900, .has_key = 1, .key = 9);
    act(scene, "Scene.AddWatch", NEW(AddWatchArguments, add_watch_arguments, .owner = wolf, .watch = aggro));
}

static void give_hero(Surefoot__Api__ClientId *client) {
    Surefoot__Api__Grants *athlete = call(0, "GrantsFactory.Athlete", NULL, KIND(grants));
    hero = spawn(NEW(Unit, unit, .position = AT(250, 250), .grants = athlete, .has_groups = 1, .groups = 1), 600);
    act(scene, "Scene.GiveControl", NEW(GiveControlArguments, give_control_arguments, .client = client, .unit = hero));
    drop(athlete);
}

static void input(int tick) {
    if (tick == 10) {
        act(session, "Client.Travel", NEW(RoleGoalArguments, role_goal_arguments, .goal = AT(1800, 500)));
    } else if (tick == 170) {
        act(session, "Client.Steer", NEW(RoleHeadingArguments, role_heading_arguments, .heading = 2000));
    } else if (tick == 200) {
        act(session, "Client.Jump", NEW(RoleArguments, role_arguments, ));
    } else if (tick == 225) {
        act(session, "Client.StopSteering", NEW(RoleArguments, role_arguments, ));
    }
}

static void command(int tick) {
    if (tick == 40) {
        void *slow = NEW(Command__AddEffect, command__add_effect, .key = 1, .id = 20, .has_lasting = 1, .lasting = 1000000);
        order(hero, COMMAND(ADD_EFFECT, .add_effect = slow));
    } else if (tick == 60) {
        void *push = NEW(KnockbackArguments, knockback_arguments, .source = AT(500, 1700), .distance = 300, .duration = 400000);
        void *knockback = call(0, "SpecialFactory.Knockback", push, KIND(special));
        order(sheep, COMMAND(SPECIAL, .special = knockback));
        drop(knockback);
    } else if (tick == 70) {
        void *custom = NEW(Hold, hold, .kind_case = SUREFOOT__API__HOLD__KIND_CUSTOM, .custom = 4);
        order(guard, COMMAND(HOLD, .hold = NEW(Command__Hold, command__hold, .hold = custom, .has_lasting = 1, .lasting = 500000)));
    } else if (tick == 80) {
        order(hero, COMMAND(MOUNT, .mount = NEW(Mount, mount, .model = 10, .has_speeds = 1, .speeds = 10)));
    } else if (tick == 180) {
        void *fear = NEW(PanicKind, panic_kind, .kind_case = SUREFOOT__API__PANIC_KIND__KIND_FEAR, .fear = AT(1800, 500));
        order(wolf, COMMAND(PANIC, .panic = NEW(Panic, panic, .kind = fear, .lasting = 1500000, .has_seed = 1, .seed = 2)));
    } else if (tick == 190) {
        order(hero, COMMAND(DISMOUNT, .dismount = NOTHING));
    }
}

static void handle_event(const SurefootEvent *event) {
    add(event->at);
    add(event->slot);
    Surefoot__Api__EventKind *details = surefoot__api__event_kind__unpack(NULL, event->length, (const uint8_t *)(event + 1));
    if (event->kind == SUREFOOT__API__EVENT_KIND__KIND_ARRIVED) {
        add_exact(details->arrived->point->x);
    } else if (event->kind == SUREFOOT__API__EVENT_KIND__KIND_ENTERED_ZONE) {
        add((int64_t)details->entered_zone->key);
    } else if (event->kind == SUREFOOT__API__EVENT_KIND__KIND_ENTERED_RANGE) {
        add((int64_t)details->entered_range->key);
        void *target = NEW(AttackArguments, attack_arguments, .target = details->entered_range->other, .gap = 50);
        void *attack = call(0, "FollowFactory.Attack", target, KIND(follow));
        order(wolf, COMMAND(FOLLOW, .follow = attack));
        drop(attack);
    }
    drop(details);
}

static void watch(void) {
    Bytes events = call_for_bytes(scene, "Scene.DrainEvents", NULL);
    for (size_t at = 0; at < events.length;) {
        const SurefootEvent *event = (const void *)(events.data + at);
        handle_event(event);
        at += sizeof *event + ((size_t)event->length + 7) / 8 * 8;
    }
    free(events.data);

    void *cone = NEW(HitShape__Cone, hit_shape__cone, .apex = AT(250, 250), .facing = 8192, .reach = 2000, .degrees = 90);
    void *shape = NEW(HitShape, hit_shape, .kind_case = SUREFOOT__API__HIT_SHAPE__KIND_CONE, .cone = cone);
    Surefoot__Api__UnitsAnswer *hits = call(scene, "Scene.Hits", NEW(Hit, hit, .shape = shape, .except = guard), KIND(units_answer));
    for (size_t index = 0; index < hits->n_value; index++) {
        add(hits->value[index]->slot);
    }
    drop(hits);

    SurefootPosition positions[8];
    size_t length = 0;
    surefoot_call((uint64_t)scene, "Scene.Positions", NULL, 0, positions, sizeof positions, &length);
    for (size_t slot = 0; slot < length / sizeof *positions; slot++) {
        add_position(positions[slot]);
    }
}

static void draw(Bytes received) {
    add((int64_t)received.length);
    act(session, "Session.HandleBytes", NEW(BytesArguments, bytes_arguments, .bytes = {received.length, received.data}));
    free(received.data);
    for (int has_more = 1; has_more;) {
        Surefoot__Api__SessionEventAnswer *next = call(session, "Session.PollEvent", NULL, KIND(session_event_answer));
        has_more = next->value != NULL;
        if (has_more) {
            add(next->value->kind_case == SUREFOOT__API__SESSION_EVENT__KIND_CLIENT);
        }
        drop(next);
    }
    SurefootPose poses[8];
    size_t length = 0;
    surefoot_call((uint64_t)session, "Client.Poses", NULL, 0, poses, sizeof poses, &length);
    for (const SurefootPose *pose = poses; pose < poses + length / sizeof *poses; pose++) {
        add_position(pose->position);
        add_exact(pose->speed);
        add(pose->slot);
        add(pose->tag);
        add(pose->facing);
        add(pose->flags & SUREFOOT_POSE_MOUNTED ? (int64_t)pose->mount : -1);
        add(pose->flight == SUREFOOT_NONE ? -1 : pose->flight);
        add(pose->role == SUREFOOT__API__ROLE__ROLE_HERO);
    }
}

static void play_tick(int64_t stage, int64_t connection, int tick) {
    Surefoot__Api__NowArguments *now = NEW(NowArguments, now_arguments, .now = INT64_C(50000) * tick);
    act(session, "Client.AdvanceTo", now);
    input(tick);
    Bytes sent = call_for_bytes(session, "Session.PollBytes", NULL);
    for (size_t at = 0; at < sent.length; at++) {
        add(sent.data[at]);
    }
    act(connection, "Connection.HandleBytes",
        NEW(ArrivedBytesArguments, arrived_bytes_arguments, .now = now->now, .bytes = {sent.length, sent.data}));
    free(sent.data);
    Surefoot__Api__PlayerEventsAnswer *players = call(stage, "Stage.AdvanceTo", now, KIND(player_events_answer));
    if (players->n_value > 0) {
        give_hero(players->value[0]->joined->client);
    }
    drop(players);
    command(tick);
    watch();
    act(stage, "Stage.Publish", NULL);
    draw(call_for_bytes(connection, "Connection.TakeBytes", NULL));
}

static void finish(void) {
    Surefoot__Api__BytesAnswer *save = call(scene, "Scene.Save", NULL, KIND(bytes_answer));
    int64_t restored = open_object(0, "SceneFactory.Restore", NEW(RestoreArguments, restore_arguments, .save = save->value));
    act(restored, "Scene.Advance", NEW(SpanArguments, span_arguments, .span = 1000000));
    Surefoot__Api__NumberAnswer *digest = call(restored, "Scene.Digest", NULL, KIND(number_answer));
    add((int64_t)digest->value);

    Surefoot__Api__BytesAnswer *recording = call(scene, "Scene.StopRecording", NULL, KIND(bytes_answer));
    int64_t replay = open_object(0, "ReplayFactory.New", NEW(BytesArguments, bytes_arguments, .bytes = recording->value));
    for (int has_more = 1; has_more;) {
        Surefoot__Api__ReplayStepAnswer *next = call(replay, "Replay.Next", NULL, KIND(replay_step_answer));
        has_more = next->value != NULL;
        if (has_more) {
            add((int64_t)next->value->n_events);
        }
        drop(next);
    }
    drop(save);
    drop(digest);
    drop(recording);
    surefoot_close((uint64_t)restored);
    surefoot_close((uint64_t)replay);
}

int main(void) {
    uint8_t cells[24 * 24];
    for (size_t at = 0; at < sizeof cells; at++) {
        cells[at] = at % 24 == 12 && at / 24 < 18 ? 0 : 1;
    }
    void *grid = NEW(CellsArguments, cells_arguments, .columns = 24, .surfaces = {sizeof cells, cells});
    int64_t map = open_object(0, "TerrainMapFactory.FromCells", grid);
    void *mobile = call(0, "RulesFactory.Preset", NEW(PresetArguments, preset_arguments, .name = "mobile"), KIND(rules));
    scene = open_object(0, "SceneFactory.New", NEW(NewSceneArguments, new_scene_arguments, .terrain_map = map, .rules = mobile));
    drop(mobile);
    set_speeds();
    populate();
    int64_t hub = open_object(0, "HubFactory.New", NULL);
    int64_t stage = open_object(hub, "Hub.AddScene", NEW(AddSceneArguments, add_scene_arguments, .scene = scene));
    int64_t connection = open_object(hub, "Hub.Connect", NEW(NowArguments, now_arguments, ));
    session = open_object(0, "SessionFactory.New", NEW(NewClientArguments, new_client_arguments, .terrain_map = map));
    act(session, "Session.Join", NULL);

    for (int tick = 1; tick <= 240; tick++) {
        play_tick(stage, connection, tick);
    }
    finish();
    const int64_t objects[] = {session, connection, stage, hub, scene, map};
    for (size_t index = 0; index < sizeof objects / sizeof *objects; index++) {
        surefoot_close((uint64_t)objects[index]);
    }
    printf("%016" PRIx64 "\n", hash);
    return surefoot_open_handles() == 0 ? 0 : 1;
}
