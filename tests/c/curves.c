/* Models evaluated from C. */
#include "tests/c/check.h"

static const double q[] = {0.01, 0.04, 0.1};
static double I[3];

static halo_curve *new_curve(halo_host *host, const char *model, halo_value grid,
                             halo_value options) {
    halo_curve *curve;
    OK(halo_curve_new(host, model, grid, options, &curve, &err));
    return curve;
}

static void set(halo_curve *curve, const char *name, double number) {
    OK(halo_curve_set(curve, name, halo_value_number(number), &err));
}

static void settings_stay_and_no_lua_runs(halo_host *host) {
    halo_curve *curve =
        new_curve(host, "sphere", TABLE({"q", halo_value_doubles(q, 3)}), halo_value_nil());
    RUN(host, "calls = 0 debug.sethook(function() calls = calls + 1 end, 'c')");
    double before = get(host, "calls").number, per_get = get(host, "calls").number - before;
    set(curve, "radius", 70);
    FAILS(halo_curve_set(curve, "radius", halo_value_number(-1), &err), HALO_EINVAL,
          "radius is -1");
    FAILS(halo_curve_set(curve, "raduis", halo_value_number(1), &err), HALO_EINVAL, "\"radius\"");
    FAILS(halo_curve_set(curve, "radius", halo_value_nil(), &err), HALO_EINVAL, "a number");
    FAILS(halo_curve_eval(curve, I, 2, &err), HALO_EINVAL, "expected 3");
    OK(halo_curve_eval(curve, I, 3, &err));
    CHECK(per_get > 0 && get(host, "calls").number == before + 2 * per_get);
    RUN(host, "debug.sethook()");
    for (int i = 0; i < 3; i++)
        CHECK(near(I[i], sphere(q[i], 70)));
    halo_curve_free(curve);
}

/* The mean is by volume. */
static void lists_are_copied(halo_host *host) {
    halo_curve *curve =
        new_curve(host, "sphere", TABLE({"q", halo_value_doubles(q, 3)}), halo_value_nil());
    double radii[] = {30, 60}, weights[] = {8, 1};
    OK(halo_curve_set(curve, "radius_pd_type", halo_value_string("array"), &err));
    OK(halo_curve_set(curve, "radius_pd_values", halo_value_doubles(weights, 2), &err));
    OK(halo_curve_set(curve, "radius_pd_values", halo_value_doubles(radii, 2), &err));
    OK(halo_curve_set(curve, "radius_pd_weights", halo_value_doubles(weights, 2), &err));
    radii[0] = weights[0] = -1;
    FAILS(halo_curve_set(curve, "radius_pd_weights", halo_value_doubles(weights, 2), &err),
          HALO_EINVAL, "-1");
    OK(halo_curve_eval(curve, I, 3, &err));
    CHECK(near(I[1], (sphere(q[1], 30) + sphere(q[1], 60)) / 2));
    OK(halo_curve_set(curve, "radius_pd_weights", halo_value_doubles(q, 3), &err));
    CHECK(halo_curve_eval(curve, I, 3, &err) == HALO_EINVAL);
    halo_curve_free(curve);
}

static void an_expression_is_taken_on_a_detector(halo_host *host) {
    halo_value both = halo_value_doubles(q, 3);
    halo_value members =
        TABLE({"big", halo_value_string("sphere")}, {"small", halo_value_string("sphere")});
    halo_curve *curve = new_curve(host, "big+small", TABLE({"qx", both}, {"qy", both}),
                                  TABLE({"members", members}));
    set(curve, "small_radius", 20);
    OK(halo_curve_eval(curve, I, 3, &err));
    CHECK(near(I[1], sphere(q[1] * M_SQRT2, 50) + sphere(q[1] * M_SQRT2, 20) - 0.001));
    halo_curve_free(curve);
}

static void a_curve_moves_and_gives_its_moments(halo_host *host) {
    halo_curve *curve =
        new_curve(host, "sphere", TABLE({"q", halo_value_doubles(q, 1)}), halo_value_nil());
    double mean[3], volume = 4 * M_PI / 3 * pow(70, 3);
    halo_volumes volumes;
    set(curve, "radius", 70);
    FAILS(halo_curve_set_grid(curve, TABLE({"q", halo_value_list((double[]){-1}, 1)}), &err),
          HALO_EINVAL, "-1");
    OK(halo_curve_eval(curve, I, 1, &err));
    OK(halo_curve_set_grid(curve, TABLE({"q", halo_value_doubles(q, 3)}), &err));
    OK(halo_curve_moments(curve, 1, mean, I, 3, &volumes, &err));
    CHECK(near(volumes.volume, volume) && near(volumes.shell_volume, volume) &&
          near(volumes.radius, 70));
    CHECK(near(I[2] / volume + 0.001, sphere(q[2], 70)) && near(mean[2] * mean[2], I[2]) &&
          mean[0] < 0);
    FAILS(halo_curve_moments(curve, 2, NULL, I, 3, NULL, &err), HALO_EINVAL, "radius mode");
    halo_curve_reset(curve);
    OK(halo_curve_eval(curve, I, 3, &err));
    CHECK(near(I[2], sphere(q[2], 50)));
    halo_curve_free(curve);
}

static halo_status ball(halo_host *host, void *user, const halo_value *arguments, size_t count,
                        halo_error *why) {
    (void)user, (void)count;
    double values[3], radius = arguments[1].entries[0].value.number;
    CHECK(arguments[0].count <= 3);
    for (size_t i = 0; i < arguments[0].count; i++)
        values[i] = sphere(((const double *)arguments[0].data)[i], radius) - 0.001;
    return halo_host_return(host, halo_value_doubles(values, arguments[0].count), why);
}

static void a_function_in_c_is_a_model(halo_host *host) {
    halo_value row = TABLE({NULL, halo_value_string("radius")}, {NULL, halo_value_string("Ang")},
                           {NULL, halo_value_number(33)});
    halo_value own =
        TABLE({"parameters", TABLE({NULL, row})}, {"intensity", halo_value_callback(ball, NULL)});
    halo_curve *curve = new_curve(host, "own+sphere", TABLE({"q", halo_value_doubles(q, 3)}),
                                  TABLE({"members", TABLE({"own", own})}));
    RUN(host, "collectgarbage()");
    OK(halo_curve_eval(curve, I, 3, &err));
    CHECK(near(I[1], sphere(q[1], 33) + sphere(q[1], 50) - 0.001));
    halo_curve_free(curve);
}

static void count_message(void *user, const char *message) {
    *(int *)user += strstr(message, "compiling") != NULL;
}

static void refuse_message(void *user, const char *message) {
    check(!user, message, __FILE__, __LINE__);
}

/* The folder has facility.lua, a sphere that no cache holds. */
static void a_sandbox_has_the_programs_models(const char *folder) {
    int notices = 0;
    halo_host *host = new_host((halo_host_options){.sandbox = 1,
                                                   .model_path = folder,
                                                   .notice = count_message,
                                                   .warn = refuse_message,
                                                   .user = &notices});
    RUN(host, "I = halo.model 'facility':eval(halo.grid {q = {0.04}})[1]");
    CHECK(near(get(host, "I").number, sphere(0.04, 50)) && notices == 1);
    FAILS(halo_host_run(
              host,
              "halo.model {parameters = {}, physics = 'double intensity(double q) { return q; }'}",
              "own", &err),
          HALO_EINVAL, "sandbox");
    halo_host_free(host);
}

/* The Lua interface has its own tests against outside values. */
static void agrees_with_lua(halo_host *host, halo_value grid, const char *precision) {
    halo_value chosen = halo_value_string(precision);
    halo_curve *curve = new_curve(
        host, "sphere", grid, TABLE({"precision", chosen}, {"cutoff", halo_value_number(0.01)}));
    double expected[3];
    set(curve, "radius_pd", 0.2);
    OK(halo_curve_eval(curve, I, 3, &err));
    OK(halo_host_set(host, "fields", grid, &err));
    OK(halo_host_set(host, "precision", chosen, &err));
    RUN(host, "I = halo.model('sphere', {precision = precision})"
              ":eval(halo.grid(fields), {radius_pd = 0.2}, {cutoff = 0.01})");
    OK(halo_host_get_array(host, "I", expected, 3, NULL, &err));
    for (int i = 0; i < 3; i++)
        CHECK(I[i] == expected[i]);
    halo_curve_free(curve);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    a_sandbox_has_the_programs_models(argv[1]);
    halo_host *host = new_host((halo_host_options){0});
    halo_value points = halo_value_doubles(q, 3), width = halo_value_number(0.003),
               nil = halo_value_nil();
    halo_curve *curve;
    FAILS(halo_curve_new(host, "spere", TABLE({"q", points}), nil, &curve, &err), HALO_EINVAL,
          "\"sphere\"");
    FAILS(halo_curve_new(host, "sphere", points, nil, &curve, &err), HALO_EINVAL, "a table with q");
    CHECK(curve == NULL);
    settings_stay_and_no_lua_runs(host);
    lists_are_copied(host);
    a_curve_moves_and_gives_its_moments(host);
    a_function_in_c_is_a_model(host);
    an_expression_is_taken_on_a_detector(host);
    agrees_with_lua(host, TABLE({"q", points}, {"dq", width}), "f32");
    agrees_with_lua(host, TABLE({"q", points}, {"slit_length", width}), "f64");
    agrees_with_lua(host, TABLE({"qx", points}, {"qy", points}, {"dq", width}), "f64");
    agrees_with_lua(host, TABLE({"xi", halo_value_doubles((double[]){10, 40, 80}, 3)}), "f64");
    halo_host_free(host);
    return 0;
}
