#include <fmt/core.h>
#include <gdal_priv.h>

#include <cmath>
#include <numeric>

#include "io/readers/gdal.hpp"
#include "io/readers/lake_tables.hpp"
#include "io/readers/weather_reader.hpp"
#include "tests/input_files.hpp"

namespace nivis::io {
namespace {

using namespace std::chrono;
using enum weather::Quantity;
using testing::ElementsAre;
using testing::FloatNear;
using testing::IsNan;

constexpr Time day = sys_days(2024y / 1 / 13);

class WeatherFiles : public InputFiles {
 protected:
  WeatherRecord read(const std::string& text) {
    return read_weather(write("weather.csv", text), options);
  }
  std::string refused(const std::string& text) {
    return refusal([&] { read(text); });
  }

  WeatherOptions options;
};

auto Near(float a, float b) { return ElementsAre(FloatNear(a, 0.01F), FloatNear(b, 0.01F)); }

TEST_F(WeatherFiles, ATableGivesTheSameHoweverItIsSaved) {
  options.time.zone = TimeZone(1h);
  const auto check = [&](const std::string& text) {
    const WeatherRecord record = read(text);
    EXPECT_THAT(record.times, ElementsAre(day, day + 1h)) << text;
    EXPECT_THAT(record.columns[air_temperature].values, Near(-1.5F, 2.25F)) << text;
  };
  check("time,air_temperature_C\n2024-01-13T00:00Z,-1.5\n2024-01-13T01:00:00Z,2.25\n");
  check("\uFEFFTime;Air Temperature (°C)\r\n13.01.2024 01:00;-1,5\r\n13.01.2024 02:00;2,25\r\n");
  check(
      "Station Z\xFCrich, air temperature\n\ntime\tAIR_TEMPERATURE_C\n\n"
      "1/13/2024 1:00 AM\t-1.5\n\t\n1/13/2024 2:00 AM\t2.25");
  check(
      "# typed\ndate,time,air_temperature_C\n"
      "13 Jan 2024,01:00,\"-1,5\"\n13 Jan 2024,02:00,\"2,25\"\n");
  check("time  air_temperature_C\n2024-01-13T03:00+02:00   2.25\n2024-01-13T02:00+02:00  -1.5\n");
  check(
      "remark,time,air_temperature_C\n\"rime,\nfog\",2024-01-13T00:00Z,-1.5\n5\" "
      "new,2024-01-13T01:00Z,2.25\n");
  check("year|month|day|hour|temperature\n||||K\n2024|1|13|1|271.65\n2024|1|13|2|275.4\r");
  check("time,air_temperature_C,\n2024011301,\u22121.5,\n2024011301,-1.5,\n202401130200,+2.25,\n");
}

TEST_F(WeatherFiles, WhatIsAmbiguousIsRefusedWithItsLineAndTheFix) {
  const std::string header = "time,air_temperature_C\n";
  EXPECT_THAT(refused(header + "2024-01-13 00:00,1\n2024-01-13 01:00,2\n"),
              Says("weather.csv:2", "time_zone"));
  EXPECT_THAT(refused(header + "01/02/2024 00:00Z,1\n01/02/2024 01:00Z,2\n"),
              Says(":2", "date_order"));
  EXPECT_THAT(refused(header + "2024-01-13T00:00Z,1,5\n"), Says(":2", "decimal commas"));
  EXPECT_THAT(refused(header + "2024-01-13T00:00Z,1\n2024-01-13T01:00Z,warm\n"),
              Says(":3", "air_temperature_C", "not a number"));
  EXPECT_THAT(refused(header + "2024-01-13T00:00Z,1\n2024-01-13T00:00Z,2\n"), Says(":3", "line 2"));
  EXPECT_THAT(refused(header + "2024-01-13T00:00Z,\"1\n"), Says(":2", "quote"));
  EXPECT_THAT(refused(header + "06:05 13/01/24,1\n"), Says(":2", "not a date"));
  EXPECT_THAT(refused(header + "2024-01-13 6.5,1\n"), Says(":2", "not a date"));
  EXPECT_THAT(refused(header + "2024-02-30T00:00Z,1\n"), Says(":2", "not a date"));
  EXPECT_THAT(refused("time;pressure_Pa\n2024-01-13T00:00Z;95,000\n"), Says(":2", "thousands"));
  EXPECT_THAT(refused("time,wind_speed\n2024-01-13T00:00Z,5\n"), Says("wind_speed", "unit"));
  EXPECT_THAT(refusal([&] { read_weather(folder / "wether.csv"); }),
              Says("no such file", "weather.csv"));
}

TEST_F(WeatherFiles, MissingIsNeverZero) {
  const WeatherRecord record = read(
      "time,air_temperature_C,precipitation_mm_h\n2024-01-13T00:00Z,1,\n2024-01-13T01:00Z,NA,-"
      "9999\n2024-01-13T02:00Z\n");
  EXPECT_FALSE(record.has(precipitation));
  EXPECT_TRUE(std::isnan(record.columns[air_temperature].values[1]));
  EXPECT_FALSE(record.has_values(2));
}

TEST_F(WeatherFiles, TheUserNamesColumnsAndUnitsOnASummerTimeClock) {
  options.time.zone = TimeZone::parse("Europe/Zurich");
  options.time_columns = {"When"};
  options.columns[air_temperature] = {"T", "degF"};
  options.columns[precipitation] = {"Gauge", "inch"};
  const WeatherRecord record =
      read("When,T,Gauge\n2023-10-29 02:30,32,0.1\n2023-10-29 02:00,50,0\n");
  EXPECT_THAT(record.times,
              ElementsAre(sys_days(2023y / 10 / 29) + 30min, sys_days(2023y / 10 / 29) + 1h));
  EXPECT_THAT(record.columns[air_temperature].values, Near(0, 10));
  EXPECT_THAT(record.columns[precipitation].values, Near(5.08F, 0));
}

TEST_F(WeatherFiles, SmetAppliesItsHeader) {
  const WeatherRecord record = read(
      "SMET 1.1 ASCII\n[HEADER]\nlatitude = 46.8\nlongitude = 9.8\naltitude = 2540\nnodata = "
      "-1\ntz = 1\n"
      "fields = timestamp TA RH PSUM\nunits_offset = 0 273.15 0 0 # to kelvin\nunits_multiplier = "
      "1 1 0.01 1\n[DATA]\n"
      "2024-01-13T01:00  -3  80 0.5\n2024-01-13T01:30\t-1 90 0 ; a remark\n");
  EXPECT_EQ(record.times[0], day);
  EXPECT_EQ(record.elevation_m, 2540);
  EXPECT_TRUE(std::isnan(record.columns[air_temperature].values[1]));
  EXPECT_NEAR(record.columns[air_temperature].values[0], -3, 1e-4);
  EXPECT_THAT(record.columns[relative_humidity].values, Near(80, 90));
  EXPECT_THAT(record.columns[precipitation].values, Near(1, 0));
}

TEST_F(WeatherFiles, NoaaSpecialReportsAreNotCountedTwiceInEitherUnits) {
  options.time.zone = TimeZone();
  const std::string header =
      "DATE,REPORT_TYPE,HourlyDryBulbTemperature,HourlyPrecipitation,HourlyStationPressure,"
      "HourlyWindSpeed,REPORT_TYPE\n";
  const WeatherRecord us = read(header +
                                "2024-01-13T00:54:00,FM-15,32,T,28.5,10,FM-15\n2024-01-13T01:20:00,"
                                "FM-16,35,0.05,28.5,5,FM-16\n"
                                "2024-01-13T01:54:00,FM-15,41s,0.1,28.5,0,FM-15\n");
  EXPECT_THAT(us.columns[air_temperature].values, Near(0, 5));
  EXPECT_THAT(us.columns[precipitation].values, Near(0, 2.54F));
  EXPECT_THAT(us.columns[wind_speed].values, Near(4.47F, 0));
  EXPECT_NEAR(us.columns[pressure].values[0], 96'512, 5);
  const WeatherRecord metric = read(
      header + "2024-01-13T00:54:00,FM-15,32,1,965,10,\n2024-01-13T01:54:00,FM-15,5,0,965,0,\n");
  EXPECT_THAT(metric.columns[air_temperature].values, Near(32, 5));
}

TEST_F(WeatherFiles, ProvidersAreKnownByTheirColumns) {
  const WeatherRecord meteo = read(
      "latitude,longitude,elevation,utc_offset_seconds\n52.5,13.4,38,3600\n\n"
      "time,temperature_2m (\xC2\xB0"
      "F),wind_speed_10m (km/h)\n2024-01-13T01:00,32,36\n2024-01-13T02:00,41,0\n"
      "\ntime,temperature_2m_max\n2024-01-13,50\n");
  EXPECT_EQ(meteo.times[0], day);
  EXPECT_THAT(meteo.columns[air_temperature].values, Near(0, 5));
  EXPECT_THAT(meteo.columns[wind_speed].values, Near(10, 0));

  const WeatherRecord dwd = read(
      "STATIONS_ID;MESS_DATUM;QN;TT_10;GS_10;eor\n  44;202401130000;3;  -1.0;6.0;eor\n  "
      "44;202401130010;3;2.0;0;eor\n");
  EXPECT_THAT(dwd.columns[shortwave].values, Near(100, 0));

  const WeatherRecord swiss = read(
      "station_abbr;reference_timestamp;tre200d0;rka150d0\nBAS;13.01.2024 "
      "00:00;1;24\nBAS;14.01.2024 00:00;2;0\n");
  EXPECT_EQ(swiss.stamp, Stamp::start);
  EXPECT_THAT(swiss.columns[precipitation].values, Near(1, 0));

  options.time.zone = TimeZone();
  const WeatherRecord logger = read(
      "\"TOA5\",\"CR1000\"\n\"TIMESTAMP\",\"RECORD\",\"AirTC_Avg\"\n\"TS\",\"RN\",\"Deg "
      "C\"\n\"\",\"\",\"Avg\"\n"
      "\"2024-01-13 00:00:00\",1,-2\n\"2024-01-13 01:00:00\",2,3\n");
  EXPECT_THAT(logger.columns[air_temperature].values, Near(-2, 3));
}

TEST_F(WeatherFiles, ProvidersOlderAndOtherLayoutsAreKnownToo) {
  options.time.zone = TimeZone();
  const auto check = [&](const std::string& text) {
    WeatherRecord record = read(text);
    EXPECT_THAT(record.times, ElementsAre(day, day + 1h)) << text;
    EXPECT_THAT(record.columns[air_temperature].values, Near(-1.5F, 2)) << text;
    EXPECT_THAT(record.columns[wind_speed].values, Near(5, 10)) << text;
    return record;
  };
  EXPECT_EQ(
      check("\"Latitude\",\"45.52\"\n\"Longitude\",\"-75.56\"\n\n\"Legend\"\n\"M\",\"Missing\"\n\n"
            "\"Date/Time\",\"Time\",\"Temp (°C)\",\"Temp Flag\",\"Wind Spd (km/h)\"\n"
            "\"2024-01-13 00:00\",\"00:00\",\"-1.5\",\"\",\"18\"\n"
            "\"2024-01-13 01:00\",\"01:00\",\"2\",\"\",\"36\"\n")
          .longitude_deg,
      -75.56);
  EXPECT_EQ(check("Latitude (y),Date/Heure (HNL),Temp (°C),Vit. du vent (km/h)\n"
                  "\"46,8\",2024-01-13 00:00,\"-1,5\",18\n\"46,8\",2024-01-13 01:00,\"2,0\",36\n")
                .latitude_deg,
            46.8);
  check(
      "CLIMATE_IDENTIFIER,LOCAL_DATE,UTC_DATE,TEMP,WIND_SPEED\n"
      "1,2024-01-12 19:00:00,2024-01-13T00:00:00,-1.5,18\n1,2024-01-12 "
      "20:00:00,2024-01-13T01:00:00,2,36\n");
  check(
      "time,temperature_2m (°C),windspeed_10m "
      "(km/h)\n2024-01-13T00:00,-1.5,18\n2024-01-13T01:00,2,36\n");
  check("stn;time;tre200h0;fkl010h0\nBAS;2024011300;-1.5;5\nBAS;2024011301;2;10\n");
  check(
      "STATIONS_ID;MESS_DATUM;TT_TU;wind_speed_m_s\n44;2024011300:00;-1.5;5\n44;2024011301:00;2;"
      "10\n");
  check(
      "Date,Mt Rose (652) Air Temperature Observed (degF),Mt Rose (652) Wind Speed Average "
      "(km/hr)\n"
      "2024-01-13 00:00,29.3,18\n2024-01-13 01:00,35.6,36\n");
  check(
      "TIMESTAMP,RECORD,AirTC_Avg,WS_ms_Avg\nTS,RN,Deg C,meters/second\n,,Avg,Avg\n"
      "2024-01-13 00:00:00,1,-1.5,5\n2024-01-13 01:00:00,2,2,10\n");
  EXPECT_THAT(check("valid_time,u10,v10,t2m\n2024-01-13 00:00:00,5,0,271.65\n2024-01-13 "
                    "01:00:00,0,10,275.15\n")
                  .columns[wind_direction]
                  .values,
              Near(270, 180));
}

TEST_F(WeatherFiles, SnotelsStandardReportGivesEachDayItsOwnPrecipitation) {
  options.time.zone = TimeZone();
  const WeatherRecord record = read(
      "Date,Precipitation Accumulation (in) Start of Day Values,Air Temperature Maximum (degF),Air "
      "Temperature Minimum (degF)\n"
      "2023-09-28,40.0,50,32\n2023-09-29,42.4,50,32\n2023-09-30,42.3,50,32\n2023-10-01,0,50,"
      "32\n2023-10-02,1.2,50,32\n");
  EXPECT_THAT(record.columns[precipitation].values,
              ElementsAre(FloatNear(2.54F, 1e-3F), 0, IsNan(), FloatNear(1.27F, 1e-3F), IsNan()));
  EXPECT_NEAR(record.columns[air_temperature].values[0], 5, 1e-4);
}

// A row every `step` hours from 01:00 or so, with `cells` of its hour.
template <class Cells>
std::string rows_of(int count, int step, Cells cells) {
  std::string text;
  for (int hour = step; hour <= count * step; hour += step)
    text += fmt::format("{},{}\n", to_iso8601(day + hours(hour)), cells(hour));
  return text;
}

TEST_F(WeatherFiles, ARunningTotalIsNeverTakenForTheRowsAmount) {
  const std::string text =
      "time,precipitation_mm\n" + rows_of(60, 1, [](int hour) { return 300 + hour / 2; });
  EXPECT_THAT(refused(text), Says("running_total = true"));
  options.columns[precipitation] = {"precipitation_mm", "mm", Sum::running};
  const std::vector<float> mm_h = read(text).columns[precipitation].values;
  EXPECT_NEAR(std::accumulate(mm_h.begin() + 1, mm_h.end(), 0.0), 30, 1e-3);
}

TEST_F(WeatherFiles, ThreeReportsAnHourCountItsPrecipitationOnce) {
  options.time.zone = TimeZone();
  EXPECT_THAT(
      read("DATE,REPORT_TYPE,HourlyDryBulbTemperature,HourlyPrecipitation,HourlyStationPressure\n"
           "2024-01-13T00:35,FM-15,0,1,900\n2024-01-13T00:55,FM-15,0,3,900\n2024-01-13T01:15,FM-15,"
           "0,4,900\n")
          .columns[precipitation]
          .values,
      testing::Pointwise(FloatNear(1e-3F), {3.0F, 6.0F, 12.0F}));
}

TEST_F(WeatherFiles, ReanalysisAmountsGiveOneRateHoweverTheyAreSummed) {
  const auto rates = [&](int step, auto metres) {
    return read("valid_time,tp\n" + rows_of(48 / step, step, metres)).columns[precipitation].values;
  };
  const auto two_mm_h = testing::Each(FloatNear(2, 1e-3F));
  EXPECT_THAT(rates(1, [](int /*hour*/) { return 0.002; }), two_mm_h);
  EXPECT_THAT(rates(6, [](int /*hour*/) { return 0.002; }), two_mm_h);
  EXPECT_THAT(rates(3, [](int hour) { return 0.002 * ((hour - 1) % 24 + 1); }), two_mm_h);
  // Packed zeros come out a little below zero.
  EXPECT_NEAR(rates(1, [](int hour) { return hour > 24 ? 0.002 * (hour - 24) : -1e-9; }).back(), 2,
              1e-3);
  EXPECT_THAT(refusal([&] { rates(24, [](int /*hour*/) { return 0.002; }); }), Says("m/day"));
}

TEST_F(WeatherFiles, FilesOfAMonthOrAQuantityEachAreJoined) {
  const std::string air = "STATIONS_ID;MESS_DATUM;TT_TU\n";
  std::vector files{
      write("late.txt", air + "44;2024011302;3\n44;2024011303;99\n"),
      write("early.txt", air + "44;2024011300;1\n44;2024011301;2\n"),
      write("wind.txt", "STATIONS_ID;MESS_DATUM;F;D\n44;2024011301;5;90\n44;2024011302;6;90\n")};
  const WeatherRecord record = read_weather(files, options);
  EXPECT_THAT(record.columns[air_temperature].values, ElementsAre(1, 2, 3, 99));
  EXPECT_THAT(record.columns[wind_speed].values, ElementsAre(IsNan(), 5, 6, IsNan()));
  EXPECT_THAT(refusal([&] { check_values(record, air_temperature, 0, 4); }), Says("late.txt:3"));
  files.push_back(write("daily.txt", air + "44;20240113;1\n44;20240114;2\n"));
  EXPECT_THAT(refusal([&] { read_weather(files, options); }), Says("daily.txt", "1 h and 1 d"));
}

TEST_F(WeatherFiles, OnlyTheWantedYearsOfALongTableAreKept) {
  const std::string text =
      "time,pressure_Pa\r\n" + rows_of(6 * 8766, 1, [](int hour) { return 50'000 + hour; });
  options.years = {2027, 2027};
  const WeatherRecord record = read(text);
  EXPECT_LT(record.times.size(), 2 * 8766);
  EXPECT_EQ(record.times.back(), day + hours(6 * 8766));
  const auto first =
      std::ranges::find(record.times, sys_days(2027y / 1 / 1)) - record.times.begin();
  ASSERT_EQ(record.times.at(first + 8759), sys_days(2028y / 1 / 1) - 1h);
  const auto hour = (record.times[first] - day) / 1h;
  EXPECT_EQ(record.columns[pressure].values[first], 50'000 + hour);
  EXPECT_EQ(record.lines[first], hour + 1);
}

TEST_F(WeatherFiles, InputPastALimitIsRefused) {
  EXPECT_THAT(refused("time,air_temperature_C\n" + std::string(500'000, '1')), Says(":2", "limit"));
  std::filesystem::resize_file(folder / "weather.csv", 2'100'000'000);
  EXPECT_THAT(refusal([&] { read_weather(folder / "weather.csv"); }), Says("limit of 2000 MB"));
}

TEST_F(WeatherFiles, ATypicalYearOnlyMovesForwardAndRepeats) {
  std::string text =
      "LOCATION,Town,AK,USA,TMY3,1,71.3,-156.8,-9.0,10\nDESIGN CONDITIONS,0\n3\n4\n5\n6\n7\n8\n";
  for (sys_days date = 2001y / 1 / 1; date < sys_days(2002y / 1 / 1); date += days(1)) {
    const auto month = static_cast<unsigned>(year_month_day(date).month());
    const auto of_month = static_cast<unsigned>(year_month_day(date).day());
    for (int hour = 1; hour <= 24; ++hour) {
      text += std::to_string(1988 - month % 3) + "," + std::to_string(month) + "," +
              std::to_string(of_month) + "," + std::to_string(hour) + ",0,?," +
              std::to_string(month) + "\n";
    }
  }
  WeatherRecord record = read(text);
  EXPECT_TRUE(record.typical_year);
  EXPECT_EQ(record.times.back() - record.times.front(), 8759h);
  const Time leap_noon = sys_days(2024y / 2 / 29) + 21h;
  repeat_typical_year(record, sys_days(2023y / 12 / 1), leap_noon + days(2));
  const auto row = std::ranges::find(record.times, leap_noon) - record.times.begin();
  EXPECT_EQ(record.columns[air_temperature].values.at(row), 2);
  EXPECT_EQ(record.columns[air_temperature].values.back(), 3);
}

// Two hours on a grid of two by two, with a time axis under ERA5's newer name.
void write_reanalysis(const std::filesystem::path& file) {
  start_gdal();
  const Dataset dataset(GetGDALDriverManager()->GetDriverByName("netCDF")->CreateMultiDimensional(
      file.c_str(), nullptr, nullptr));
  const auto root = dataset->GetRootGroup();
  std::vector<std::shared_ptr<GDALDimension>> axes;
  for (const auto* name : {"valid_time", "y", "x"})
    axes.push_back(root->CreateDimension(name, "", "", 2));
  const auto add = [&](const char* name, const char* unit, const decltype(axes)& along,
                       const std::vector<double>& values) {
    const auto type = GDALExtendedDataType::Create(GDT_Float64);
    const auto array = root->CreateMDArray(name, along, type);
    array->SetUnit(unit);
    array->Write(std::vector<GUInt64>(3, 0).data(), std::vector<std::size_t>(3, 2).data(), nullptr,
                 nullptr, type, values.data());
  };
  add("valid_time", "hours since 2024-01-13", {axes[0]}, {0, 1});
  add("y", "degrees_north", {axes[1]}, {61, 60.75});
  add("x", "degrees_east", {axes[2]}, {352, 352.25});
  add("t2m", "K", axes, {0, 0, 270.15, 0, 0, 0, 271.15, 0});
  add("tp", "m", axes, {0, 0, 0.002, 0, 0, 0, 0, 0});
  add("z", "m**2 s**-2", axes, {0, 0, 9807, 0, 0, 0, 9807, 0});
  add("u10", "m s**-1", axes, {0, 0, 3, 0, 0, 0, 0, 0});
  add("v10", "m s**-1", axes, {0, 0, 0, 0, 0, 0, -4, 0});
}

TEST_F(WeatherFiles, NetcdfCoordinatesAreFoundByTheirUnits) {
  write_reanalysis(folder / "era5.nc");
  options.longitude_latitude_deg = {-8.05, 60.7};
  const WeatherRecord record = read_weather(folder / "era5.nc", options);
  EXPECT_THAT(record.times, ElementsAre(day, day + 1h));
  EXPECT_THAT(record.columns[air_temperature].values, Near(-3, -2));
  EXPECT_THAT(record.columns[precipitation].values, Near(2, 0));
  EXPECT_THAT(record.columns[wind_speed].values, Near(3, 4));
  EXPECT_NEAR(record.columns[wind_direction].values[0], 270, 1e-3);
  EXPECT_NEAR(record.elevation_m.value_or(0), 1000, 0.5);

  options.longitude_latitude_deg = {9.8, 46.8};
  EXPECT_THAT(refusal([&] { read_weather(folder / "era5.nc", options); }),
              Says("60.75 to 61", "46.8"));
}

TEST_F(WeatherFiles, AClassicNetcdfFileThatIsCutShortIsRefused) {
  const auto file = folder / "cut.nc";
  {
    start_gdal();
    const std::array<const char*, 2> classic{"FORMAT=NC", nullptr};
    const Dataset dataset(GetGDALDriverManager()->GetDriverByName("netCDF")->CreateMultiDimensional(
        file.c_str(), nullptr, classic.data()));
    const auto root = dataset->GetRootGroup();
    root->CreateMDArray("t2m", {root->CreateDimension("time", "", "", 1000)},
                        GDALExtendedDataType::Create(GDT_Float64));
  }
  std::filesystem::resize_file(file, 4000);
  EXPECT_THAT(refusal([&] { read_weather(file); }), Says("cut short"));
}

TEST_F(WeatherFiles, HypsographyKeepsItsVolumeAndGreatestDepth) {
  const auto file = write("cone.csv", "Depth (ft);Area (ha)\n-32,8084;0\n0;1,5\n");
  const std::vector<double> depths_m = read_hypsography(file).column_depths_m(64);
  EXPECT_NEAR(read_hypsography(file).contours[0].area_m2, 15'000, 1e-6);
  EXPECT_NEAR(depths_m[0], 10, 1e-4);
  EXPECT_NEAR(std::accumulate(depths_m.begin(), depths_m.end(), 0.0) / 64, 5, 1e-4);
  EXPECT_EQ(std::ranges::count_if(depths_m, [](double depth_m) { return depth_m > 7.5; }), 16);
  EXPECT_THAT(refusal([&] { read_hypsography(write("h.csv", "depth_m,area_m2\n0,10\n1,20\n")); }),
              Says("h.csv:3", "grows"));
}

}  // namespace
}  // namespace nivis::io
