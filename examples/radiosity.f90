! The light in a round room with matt walls, in two dimensions, for several lamps in turn.
!
! An ordinary user of BLAS and LAPACK, which knows nothing of Tilewright:
!
!   gfortran -O2 radiosity.f90 -o radiosity -llapack -lblas
!   LD_PRELOAD=libtilewright_blas.so ./radiosity [PATCHES]
program radiosity
    use, intrinsic :: iso_fortran_env, only: dp => real64
    implicit none
    external :: dgemm, dgemv, dgesv

    real(dp), parameter :: pi = acos(-1.0_dp)
    real(dp), allocatable :: view(:, :), system(:, :), reflectance(:)
    real(dp), allocatable :: leaving(:, :), arriving(:, :), absorbed(:)
    integer, allocatable :: pivots(:)
    integer :: n, lamps, i, info

    n = patches_wanted()
    lamps = n/4
    allocate (view(n, n), system(n, n), leaving(n, lamps), arriving(n, lamps))
    allocate (reflectance(n), absorbed(lamps), pivots(n))
    call find_view_factors(view)
    reflectance = [(0.6_dp + 0.3_dp*cos(2*pi*i/n), i=1, n)]

    ! leaving = emitted + reflectance * (view x leaving), with every fourth patch as the lamp.
    do i = 1, n
        system(:, i) = -reflectance*view(:, i)
        system(i, i) = system(i, i) + 1
    end do
    leaving = 0
    do i = 1, lamps
        leaving(4*i, i) = 1
    end do
    call dgesv(n, lamps, system, n, pivots, leaving, n, info)
    if (info /= 0) error stop 'The system is singular.'

    call dgemm('N', 'N', n, lamps, n, 1.0_dp, view, n, leaving, n, 0.0_dp, arriving, n)
    call dgemv('T', n, lamps, 1.0_dp, arriving, n, 1 - reflectance, 1, 0.0_dp, absorbed, 1)
    print '(a, f12.8)', 'Arriving / emitted, best lamp: ', maxval(sum(arriving, dim=1))
    print '(a, f12.8)', 'Arriving / emitted, worst lamp:', minval(sum(arriving, dim=1))
    print '(a, f12.8)', 'Absorbed / emitted:            ', sum(absorbed)/lamps

contains

    integer function patches_wanted() result(patches)
        character(len=32) :: text
        integer :: status

        patches = 2000
        if (command_argument_count() == 0) return
        call get_command_argument(1, text)
        read (text, *, iostat=status) patches
        if (status /= 0 .or. patches < 4) error stop 'Give a number of patches, 4 or more.'
    end function

    ! The share of one patch's light that reaches another, by Hottel's crossed strings. On a circle
    ! it depends only on how far apart they are.
    subroutine find_view_factors(shares)
        real(dp), intent(out) :: shares(:, :)
        real(dp) :: by_distance(n)
        integer :: j

        by_distance = [0.0_dp, (tan(pi/(2*n))*sin(pi*j/n), j=1, n - 1)]
        do j = 1, n
            shares(:, j) = cshift(by_distance, 1 - j)
        end do
    end subroutine
end program
